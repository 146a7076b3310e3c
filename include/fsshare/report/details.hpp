#pragma once

#include <cstddef>
#include <string>

namespace fsshare {

/// What a report or a comparison shows after its first answer, and where it is shown.
struct ReportDetails {
    /// Both arms' figures, strips, latencies and every warning.
    bool all = false;
    bool latency = false;
    bool spread = false;
    /// The command that prints all details, if there is one.
    std::string command = {};
    /// The columns that the first answer may take.
    std::size_t width = 100;
};

}  // namespace fsshare
