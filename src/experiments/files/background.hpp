#pragma once

#include <optional>

#include "fsshare/experiments/files/target.hpp"
#include "fsshare/io/company.hpp"

namespace fsshare::files {

/// The company of one trial, with its files.
class Background {
public:
    /// Writes the readers' files and evicts them. The threads then wait for a `TimedWindow`.
    Background(const Target& target, const CompanyPlan& plan, Seed seed);

    /// Null if the plan has no threads.
    [[nodiscard]] Company* company() { return company_ ? &*company_ : nullptr; }
    /// For the readers.
    [[nodiscard]] Bytes written() const { return written_for_readers_; }
    /// Says so if the readers were left with files that fit the disk's own cache.
    void add_to(Fields& readings) const;

private:
    Bytes written_for_readers_;
    bool is_cached_ = false;
    ScratchFiles written_;
    ScratchFiles read_;
    std::optional<Company> company_;
};

}  // namespace fsshare::files
