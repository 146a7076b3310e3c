#pragma once

#include "fsshare/io/company.hpp"

namespace fsshare::streams {

/// What the first job of a company did in the stretch of time that counts.
struct Window {
    Seconds time{};
    Bytes moved;
    /// Of all its threads with a rate.
    Seconds longest_wait{};
    Seconds longest_lag{};
};

/// For how many stalls a count is watched, unless it is clear sooner or is slowly falling behind.
constexpr double usual_watch = 8;
constexpr double longest_watch = 24;
// Each starts the company, and leaves it running.

/// Once all `streams` have got going: until the time is up, or one has run out of data.
[[nodiscard]] Window watch_throughput(Company& company, std::size_t streams, Bytes call);
/// Until it is clear whether all stay within `stall` of their rates. If they do, it goes on for `at_least`.
[[nodiscard]] Window watch_lag(Company& company, Seconds stall, Seconds at_least);

}  // namespace fsshare::streams
