#include "precision_tracker.hpp"

#include <algorithm>
#include <cmath>

#include "fsshare/stats/ratio.hpp"
#include "fsshare/stats/summary.hpp"

namespace fsshare {
namespace {

std::vector<std::size_t> group_of_each_trial(const Plan& plan) {
    std::vector<std::size_t> groups(plan.trials.size());
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        for (const std::size_t index : plan.groups[group].setups) {
            const Setup& setup = plan.setups[index];
            if (setup.timed_build) groups[*setup.timed_build] = group;
            for (const TrialId trial : setup.actions) groups[trial] = group;
        }
    }
    return groups;
}

}  // namespace

PrecisionTracker::PrecisionTracker(const Plan& plan, const Scenario& scenario)
    : scenario_(scenario), cells_of_trial_(plan.trials.size()), cells_of_group_(plan.groups.size()) {
    const std::vector<std::size_t> groups = group_of_each_trial(plan);
    for (std::size_t table = 0; table < plan.pairings.size(); ++table) {
        for (const Pairing& pairing : plan.pairings[table]) {
            if (pairing.obstacle) continue;
            cells_of_trial_[pairing.baseline].push_back(cells_.size());
            cells_of_trial_[pairing.variant].push_back(cells_.size());
            cells_of_group_[groups[pairing.baseline]].push_back(cells_.size());
            cells_.push_back({.pairing = pairing, .measure = scenario.tables[table].measure});
        }
    }
}

void PrecisionTracker::record(const TrialRecord& record) {
    if (record.round < 0) return;
    for (const std::size_t index : cells_of_trial_[record.trial]) {
        Tally& cell = cells_[index];
        const auto measured = std::ranges::find(record.measurements, cell.measure, &Measurement::measure);
        if (measured == record.measurements.end()) continue;
        const double term =
            std::log(measured->time.count()) * (record.trial == cell.pairing.variant ? 1 : -1);
        if (cell.waiting_round != record.round) {
            cell.waiting_round = record.round;
            cell.waiting_log = term;
            continue;
        }
        const double log_ratio = cell.waiting_log + term;
        const double step = log_ratio - cell.mean;
        cell.pairs += 1;
        cell.mean += step / cell.pairs;
        cell.squares += step * (log_ratio - cell.mean);
    }
}

double PrecisionTracker::half_width(const Tally& cell, double confidence) {
    return student_t(cell.pairs - 1, confidence) * std::sqrt(cell.squares / (cell.pairs - 1) / cell.pairs);
}

bool PrecisionTracker::is_open(const Tally& cell) const {
    // A cell that stopped at its first 95% verdict would be given a false one far more than once in twenty.
    constexpr double confidence = 0.999;
    if (cell.pairing.same_calls || !std::isfinite(cell.squares)) return false;
    if (cell.pairs < 2) return true;
    const double half = half_width(cell, confidence);
    const Interval interval{.low = std::exp(cell.mean - half), .high = std::exp(cell.mean + half)};
    return judge({.ratio = std::exp(cell.mean), .interval = interval}, scenario_.threshold) ==
           Verdict::inconclusive;
}

bool PrecisionTracker::has_open_verdict(std::size_t group) const {
    return std::ranges::any_of(cells_of_group_[group],
                               [this](std::size_t cell) { return is_open(cells_[cell]); });
}

double PrecisionTracker::rounds_lacking(const Tally& cell) const {
    const double cut = std::max(0.0, static_cast<double>(scenario_.rounds) - cell.pairs);
    if (!scenario_.precision || !std::isfinite(cell.squares)) return cut;
    if (cell.pairs < 2) return std::max(cut, 1.0);
    const double excess = half_width(cell, 0.95) / std::log1p(*scenario_.precision);
    const double wanted = std::min(cell.pairs * excess * excess, static_cast<double>(max_rounds));
    return std::max(cut, std::ceil(wanted - cell.pairs));
}

MissingRounds PrecisionTracker::missing_in(std::size_t group, Wanting wanting) const {
    MissingRounds missing;
    for (const std::size_t index : cells_of_group_[group]) {
        const Tally& cell = cells_[index];
        const double rounds = rounds_lacking(cell);
        if (rounds <= 0 || (wanting == Wanting::open_verdicts && !is_open(cell))) continue;
        missing.trials.insert({cell.pairing.baseline, cell.pairing.variant});
        missing.rounds = std::max(missing.rounds, rounds);
    }
    return missing;
}

}  // namespace fsshare
