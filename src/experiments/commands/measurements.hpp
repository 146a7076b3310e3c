#pragma once

#include <vector>

#include "fsshare/result/measurement.hpp"
#include "supervisor.hpp"

namespace fsshare::commands {

/// Commands that were started at one moment, which for those that run alone is one.
struct Start {
    std::vector<Outcome> timed;
    std::vector<Outcome> company;
    /// About the cache and the disk, which hold for all of them.
    Fields readings;

    /// Those that a remedy would hold back.
    [[nodiscard]] std::vector<Outcome> restrained() const;
};

/// One for each timed command, in the order of the starts, and those for all together.
[[nodiscard]] std::vector<Measurement> measurements_of(const std::vector<Start>& starts,
                                                       const Texts& counters, bool has_remedy);

}  // namespace fsshare::commands
