#pragma once

#include <memory>

#include "batch.hpp"
#include "pace.hpp"

namespace fsshare::mend {

/// One way to give files other blocks. Between its steps the donors are filled and judged. A step leaves the
/// parts that it cannot serve, and throws SystemError if it can serve none.
class Mover {
public:
    Mover() = default;
    Mover(const Mover&) = delete;
    Mover& operator=(const Mover&) = delete;
    virtual ~Mover() = default;

    /// Gives each segment that moves a donor and a slot. False if their blocks are only chosen when they are
    /// written.
    virtual bool reserve(Batch& batch) = 0;
    /// The donors hold the data, on stable storage.
    virtual void move(Batch& batch, Pace& pace) = 0;
};

/// For ext4. It may find out a hindrance of the volume.
[[nodiscard]] std::unique_ptr<Mover> swapping_extents(Volume& volume);
[[nodiscard]] std::unique_ptr<Mover> deduplicating_on_xfs(const Volume& volume);
[[nodiscard]] std::unique_ptr<Mover> deduplicating_on_btrfs(const Volume& volume);
/// For what the kernel cannot move. Its parts are whole files.
[[nodiscard]] std::unique_ptr<Mover> replacing_by_copies();

/// What stands against replacing the file, as far as that shows before it is copied.
[[nodiscard]] std::optional<Setback> obstacle_to_a_copy(const Part& part);

}  // namespace fsshare::mend
