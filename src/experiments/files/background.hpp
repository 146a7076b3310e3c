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

private:
    ScratchFiles written_;
    ScratchFiles read_;
    std::optional<Company> company_;
};

}  // namespace fsshare::files
