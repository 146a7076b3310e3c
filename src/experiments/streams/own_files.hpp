#pragma once

#include "stores.hpp"
#include "workload.hpp"

namespace fsshare::streams {

/// A user's files of one sort. No byte is read twice, as a server's cache can be neither seen nor emptied.
class OwnFiles final : public Store {
public:
    /// The data is shared out among so many trials. `gap` is passed over after each, for its readahead.
    OwnFiles(std::vector<Portion> files, bool are_small, std::size_t trials, Bytes gap);

    std::span<const Portion> take(Bytes wanted) override;
    void note_reading(Bytes /*bytes*/, std::size_t /*portions*/) override {}
    [[nodiscard]] bool is_used_up() const override { return left_ < share_ || left_ < last_wanted_; }

    /// Why there is too little for that load, if there is. `wanted` is what it needs for its rate.
    [[nodiscard]] std::optional<std::string> obstacle_to(const Load& load, Bytes wanted) const;

private:
    void advance(Bytes bytes, std::vector<Portion>* taken);

    std::vector<Portion> files_;
    bool are_small_;
    Bytes all_;
    Bytes left_;
    Bytes share_;
    Bytes gap_;
    Bytes last_wanted_;
    std::size_t next_ = 0;
    std::vector<Portion> taken_;
};

struct FoundFiles {
    std::vector<Portion> large;
    std::vector<Portion> small;
};

/// The readable files under a path, as far as a few seconds find them, beginning at a place that `seed`
/// decides. Sparse ones are left out if the file system `counts_blocks`. Throws InputError if the path does
/// not exist.
[[nodiscard]] FoundFiles files_under(const std::string& path, bool counts_blocks, Seed seed);

}  // namespace fsshare::streams
