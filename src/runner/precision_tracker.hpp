#pragma once

#include <set>

#include "fsshare/result/result.hpp"
#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// What the cells of a group still lack: rounds that were cut, or precision.
struct MissingRounds {
    std::set<TrialId> trials;
    /// A guess, for the cell that lacks most.
    double rounds = 0;
};

enum class Wanting : bool { open_verdicts, all_cells };

/// Follows every cell's ratio during an execution.
class PrecisionTracker {
public:
    PrecisionTracker(const Plan& plan, const Scenario& scenario);

    void record(const TrialRecord& record);
    [[nodiscard]] MissingRounds missing_in(std::size_t group, Wanting wanting) const;
    [[nodiscard]] bool has_open_verdict(std::size_t group) const;

private:
    struct Tally {
        Pairing pairing;
        std::string_view measure;
        /// The arm that came first in this round.
        std::int64_t waiting_round = -1;
        double waiting_log = 0;
        /// Welford's sums, of the log ratios.
        double pairs = 0;
        double mean = 0;
        double squares = 0;
    };

    [[nodiscard]] static double half_width(const Tally& cell, double confidence);
    [[nodiscard]] bool is_open(const Tally& cell) const;
    [[nodiscard]] double rounds_lacking(const Tally& cell) const;

    const Scenario& scenario_;
    std::vector<Tally> cells_;
    std::vector<std::vector<std::size_t>> cells_of_trial_;
    std::vector<std::vector<std::size_t>> cells_of_group_;
};

}  // namespace fsshare
