#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fsshare/base/compared.hpp"
#include "fsshare/base/cpu_list.hpp"
#include "fsshare/base/fields.hpp"

namespace fsshare {

/// A value for every workload key of the scenario's kind.
using Workload = Fields;

/// One combination of a table's swept values.
struct Cell {
    Fields parameters;
    Workload baseline;
    Workload variant;
};

struct Table {
    std::string name;
    std::string title;
    std::string measure;
    std::vector<Cell> cells;
    Compared compared = {};
};

/// Of a cell in one execution.
constexpr std::int64_t max_rounds = 1'000'000;
/// Without `rounds`, what `precision` starts from; and what work is shortened to make room for.
constexpr std::int64_t first_rounds = 4;

/// By the name of a table: what the size of its work was divided by, to fit the limits.
using Shortening = std::map<std::string, std::uint64_t>;

/// What decides which trial comes next.
enum class Course : std::uint8_t {
    /// Every cell gets its rounds.
    rounds,
    /// The cells differ in a count, and only those run that may be the best.
    best_count,
    /// Its one cell's work goes on until the limits end it, and each trial is an interval of that.
    timeline,
};

/// A scenario after checking, with `--set` applied and every sweep expanded.
struct Scenario {
    std::string name;
    std::string title;
    std::string description;
    std::string kind;
    std::int64_t rounds = 0;
    std::int64_t warmup = 0;
    double threshold = 0;
    std::uint64_t seed = 0;
    /// Of the workload keys, so that a report can point out what differs from them.
    Workload defaults;
    std::vector<Table> tables;
    std::int64_t executions = 1;
    /// The widest that high ÷ ratio − 1 should be.
    std::optional<double> precision = {};
    std::optional<Seconds> time_limit = {};
    /// Empty for any.
    CpuList cpus = {};
    bool realtime = false;
    /// Performance counters, as the user spelled them.
    std::vector<std::string> counters = {};
    std::optional<Bytes> write_limit = {};
    /// The size of the disk's own cache: 0 for `none`, and nothing for `auto`.
    std::optional<Bytes> disk_cache = {};
    /// The cells have the shortened work already.
    Shortening shortened = {};
    Course course = Course::rounds;
    /// How far behind its rate a stream may be.
    Seconds stall{1};
    /// It is not stored.
    std::optional<Seconds> client_timeout = {};
    /// False if the seed was drawn.
    bool seed_was_given = false;
    /// Where a table did not take a value of `--set` as it was given. They are not stored.
    std::vector<std::string> remarks = {};
};

/// The keys to raise for more rounds or more work.
[[nodiscard]] inline const char* limits_of(const Scenario& scenario) {
    if (!scenario.write_limit) return "time_limit";
    return scenario.time_limit ? "time_limit and write_limit" : "write_limit";
}

}  // namespace fsshare
