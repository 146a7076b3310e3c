#pragma once

#include "mover.hpp"
#include "transfer.hpp"

namespace fsshare::mend {

/// The kernel compares both under lock, and gives the file the donor's blocks only if they are equal.
[[nodiscard]] bool take_over_if_equal(const Chunk& chunk);

/// A donor is made to hold the file's data, and the two are then deduplicated. No step can lose a write.
class Dedupe : public Mover {
public:
    explicit Dedupe(const Volume& volume) : block_(volume.block) {}

    void move(Batch& batch, Pace& pace) final;

protected:
    [[nodiscard]] Bytes block() const { return block_; }

    /// What is compared must come from the disk, and the kernel would fetch it page by page.
    virtual void read_donors_back(Batch& batch);
    /// A chunk that a writer has changed is halved down to this size.
    [[nodiscard]] virtual Bytes smallest_chunk() const = 0;
    /// For such a chunk. False if it stays, at the price of two more fragments.
    [[nodiscard]] virtual bool catch_up(const Chunk& chunk) = 0;

private:
    void take_over(const Chunk& whole);

    Bytes block_;
    std::uint64_t skipped_ = 0;
};

}  // namespace fsshare::mend
