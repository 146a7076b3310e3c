#pragma once

#include <string>
#include <vector>

#include <array>
#include "fsshare/base/fields.hpp"
#include "fsshare/stats/latency.hpp"

namespace fsshare {

/// A trial stores only what it measured. Warnings are derived later, when the report is made.
struct Measurement {
    std::string measure;
    Seconds time{};
    Fields readings;
    StoredLatencies latencies = {};
    /// The seconds of each thread, if there were several.
    std::vector<double> streams = {};
    /// The seconds of each client, by rank, if there were clients.
    std::vector<double> clients = {};
};

/// The names of the readings that every kind of experiment has, as result files store them.
namespace reading {

/// The Unix time at which the timing began, to match it with other logs.
constexpr const char* began = "began";
/// The process was stopped and continued during the trial.
constexpr const char* paused = "paused";

/// What the process used during the timing.
constexpr const char* user_seconds = "user_seconds";
constexpr const char* system_seconds = "system_seconds";
constexpr const char* voluntary_switches = "voluntary_context_switches";
constexpr const char* involuntary_switches = "involuntary_context_switches";
constexpr const char* migrations = "migrations";
constexpr const char* minor_faults = "minor_faults";
constexpr const char* major_faults = "major_faults";
inline constexpr std::array usage{user_seconds, system_seconds, voluntary_switches, involuntary_switches,
                                  migrations,   minor_faults,   major_faults};

/// What a trial wrote that no plan could foresee. It counts against the limit on writing.
constexpr const char* unplanned_written = "unplanned_written";

/// Before the name of a performance counter.
constexpr const char* counter_prefix = "counter:";

}  // namespace reading
}  // namespace fsshare
