#pragma once

#include <cstdint>
#include <string>
#include <vector>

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
};

/// Of a cell in one execution.
constexpr std::int64_t max_rounds = 1'000'000;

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
    /// False if the seed was drawn.
    bool seed_was_given = false;
    /// Where a table did not take a value of `--set` as it was given. They are not stored.
    std::vector<std::string> remarks = {};
};

}  // namespace fsshare
