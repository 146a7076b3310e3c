#pragma once

#include <vector>

#include "fsshare/result/measurement.hpp"
#include "order.hpp"

namespace fsshare::commands {

/// Commands that were started at one moment, which for those that run alone is one.
struct Start {
    std::vector<Outcome> timed;
    std::vector<Outcome> company;
    /// What a server did meanwhile.
    std::optional<Outcome> server;
    /// The programs that `prepare` had left idle.
    std::string left_by_prepare;
    /// About the cache and the disk, which hold for all of them.
    Fields readings;

    /// Those that a remedy would hold back.
    [[nodiscard]] std::vector<Outcome> restrained() const;
};

/// Notes what the whole disk moved, and how much of it was the commands'.
void add_traffic(Start& start, Bytes disk_read, Bytes disk_written);

/// One for each timed command, in the order of the starts, and those for all together.
[[nodiscard]] std::vector<Measurement> measurements_of(const std::vector<Start>& starts,
                                                       const Texts& counters,
                                                       const std::vector<OwnFigure>& figures,
                                                       bool has_remedy);

}  // namespace fsshare::commands
