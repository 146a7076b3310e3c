#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "fsshare/report/report.hpp"
#include "fsshare/stats/sturdy.hpp"

namespace fsshare {

using Samples = std::vector<const Measurement*>;

/// Of the rounds in which both arms were measured, without the warm-up, and at one speed.
struct PairedSamples {
    Samples baseline;
    Samples variant;
    /// Whether each pair used the same setups as the one before.
    std::vector<bool> repeats;
    /// By execution.
    std::vector<std::size_t> rounds;
    std::vector<ExecutionId> executions;
    /// Both arms' seconds in the rounds before the last change of speed.
    std::vector<std::pair<double, double>> earlier;
    /// The speed changed again after all of them.
    bool is_outdated = false;
    /// All of them are from a slow state at the end of the run, which may have been a spell.
    bool is_in_doubt = false;

    /// Only the pairs in which that holds for neither trial.
    [[nodiscard]] PairedSamples without(const std::function<bool(const Measurement&)>& is_left_out) const;
};

[[nodiscard]] std::vector<double> values_of(const Samples& samples, const Compared& compared);
/// `sturdy` lets it rest on the middle pairs.
[[nodiscard]] SturdyRatio ratio_of(const PairedSamples& samples, const Compared& compared, bool sturdy);

/// Finds a result's measurements by trial and round. The result must outlive it.
class SampleIndex {
public:
    explicit SampleIndex(const Result& result);

    [[nodiscard]] PairedSamples paired(const Pairing& pairing, const Table& table) const;

    /// Of the setups that the trial used, the one that has the median of that reading. Null if none was
    /// looked at.
    [[nodiscard]] const Inspection* typical_setup_of(TrialId trial, const char* reading) const;

    [[nodiscard]] const std::vector<SpeedChange>& speed_changes() const { return changes_; }
    /// Those that a run ended too soon to be sure of.
    [[nodiscard]] const std::vector<SpeedChange>& doubts() const { return doubts_; }

private:
    struct Entry {
        const Measurement* measurement = nullptr;
        std::size_t run = 0;
        bool is_repeat = false;
        /// How many changes of speed came before it, if it shows a speed.
        std::optional<std::size_t> state = {};
        bool is_outdated = false;
        bool is_in_doubt = false;
    };
    using Rounds = std::map<std::pair<ExecutionId, std::int64_t>, Entry>;

    std::map<std::pair<TrialId, std::string_view>, Rounds> rounds_;
    std::map<TrialId, std::vector<const Inspection*>> inspections_;
    std::vector<SpeedChange> changes_;
    std::vector<SpeedChange> doubts_;
};

/// All that a result holds about one arm of a cell.
struct ArmSamples {
    const Samples& trials;
    /// How many of them each execution gave.
    GroupSizes rounds;
    /// The geometric mean of their seconds, as the cell's estimate has it.
    double typical_time = 0;
    /// Null if none was looked at.
    const Inspection* typical_setup = nullptr;
    /// Of the calls of all.
    LatencyHistogram latencies = {};
};

// Each gives nothing unless every sample has the reading.
[[nodiscard]] std::vector<double> readings_of(const Samples& samples, const char* name);
[[nodiscard]] std::optional<double> median_of(const Samples& samples, const char* name);
[[nodiscard]] std::optional<double> sum_of(const Samples& samples, const char* name);

/// `hosts` are those of all ranks. Empty if the trials had no clients.
[[nodiscard]] std::vector<ClientTime> client_times(const Samples& samples,
                                                   const std::vector<std::string>& hosts);

/// Its times and their spread, those of its threads, and its counters.
[[nodiscard]] ArmReport summarise_arm(const Workload& workload, const Samples& samples,
                                      const Compared& compared, GroupSizes rounds, Seed seed);

}  // namespace fsshare
