#pragma once

#include <set>

#include "fsshare/runner/plan.hpp"
#include "fsshare/runner/result.hpp"

namespace fsshare {

/// What the cells of a visit still lack: rounds that were cut, or precision.
struct Need {
    std::set<TrialId> trials;
    /// A guess, for the cell that lacks most.
    double rounds = 0;
};

/// Follows every cell's ratio during an execution.
class Demand {
public:
    Demand(const Plan& plan, const Scenario& scenario);

    void record(const TrialRecord& record);
    [[nodiscard]] Need need_of(std::size_t visit) const;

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

    [[nodiscard]] double rounds_lacking(const Tally& cell) const;

    const Scenario& scenario_;
    std::vector<Tally> cells_;
    std::vector<std::vector<std::size_t>> cells_of_trial_;
    std::vector<std::vector<std::size_t>> cells_of_visit_;
};

}  // namespace fsshare
