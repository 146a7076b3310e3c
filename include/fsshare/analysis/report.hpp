#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/runner/result.hpp"
#include "fsshare/stats/ratio.hpp"

namespace fsshare {

/// The evidence on where an arm's reads came from, summed over its rounds.
struct CacheEvidence {
    double distinct_bytes = 0;
    std::optional<double> resident_bytes;
    std::optional<double> storage_bytes;
};

/// What an arm's write left on the disk, in the round with the median count of fragments.
struct ArmLayout {
    std::optional<double> fragments_per_file = {};
    std::optional<double> switches = {};
    std::optional<std::string> strip = {};
    /// Why there are no fragments, if it was looked at.
    std::optional<std::string> unavailable = {};
};

/// Over the calls of all rounds.
struct LatencySummary {
    Seconds p50;
    Seconds p99;
    Seconds p999;
    Seconds longest;
};

struct ArmReport {
    Workload workload;
    /// Seconds, paired by position with the other arm's.
    std::vector<double> values = {};
    /// A geometric mean, so that two arms that move the same bytes differ by exactly the cell's ratio.
    std::optional<double> bytes_per_second = {};
    /// The median of a trial.
    std::optional<double> requests = {};
    std::optional<CacheEvidence> cache = {};
    ArmLayout layout = {};
    std::optional<LatencySummary> latency = {};
    /// What the engine achieved, as medians of a trial.
    std::optional<double> depth = {};
    std::optional<double> submitted_switches = {};
    std::optional<double> completed_switches = {};
    /// With a thread for each file: the seconds of each in every round, and the medians of the first and the
    /// last to end. Which file wins changes from round to round, so a file's own median would hide the
    /// unfairness.
    std::vector<std::vector<double>> streams = {};
    std::optional<double> first_stream = {};
    std::optional<double> last_stream = {};
};

struct CellReport {
    Fields parameters;
    ArmReport baseline;
    ArmReport variant;
    std::optional<RatioEstimate> estimate = {};
    Verdict verdict = Verdict::inconclusive;
    /// Why there is no estimate.
    std::optional<std::string> reason = {};
    /// Both arms issue the same calls.
    bool control = false;
    /// Codes of the warnings that touch this cell.
    std::vector<std::string> flags = {};
};

struct TableReport {
    std::string name;
    std::string title;
    std::string measure;
    std::vector<CellReport> cells;

    [[nodiscard]] const std::string& heading() const { return title.empty() ? name : title; }
};

struct Report {
    /// The result's header; its scenario's tables are reported below.
    ResultHeader run;
    bool complete = false;
    /// There were reads from a cold cache, and every one is proven to have been.
    bool reads_were_cold = false;
    bool has_warm_reads = false;
    std::vector<Note> warnings = {};
    std::vector<TableReport> tables = {};
    std::vector<std::string> findings = {};
};

/// Depends on the stored result alone.
[[nodiscard]] Report analyse(const Result& result);

}  // namespace fsshare
