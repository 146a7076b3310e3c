#include <algorithm>

#include "fsshare/report/samples.hpp"

namespace fsshare {
namespace {

/// The samples of each run that added to the result. An appended execution is a run of its own, and what
/// differs between runs is no change of speed.
struct Runs {
    std::vector<std::vector<SpeedSample>> speeds{1};
    std::map<ExecutionId, std::size_t> of_execution;

    explicit Runs(const Result& result) {
        for (const TrialRecord& record : result.trials) {
            std::vector<SpeedSample> own = record.speeds;
            if (!of_execution.contains(record.execution)) {
                if (result.executions.at(record.execution).beginning.is_appended) speeds.emplace_back();
                of_execution[record.execution] = speeds.size() - 1;
                const std::vector<SpeedSample>& probed =
                    result.executions.at(record.execution).beginning.speeds;
                own.insert(own.begin(), probed.begin(), probed.end());
            }
            std::ranges::copy(own, std::back_inserter(speeds[of_execution[record.execution]]));
        }
    }
};

}  // namespace

SampleIndex::SampleIndex(const Result& result) {
    for (const Inspection& inspection : result.inspections) {
        for (const TrialId trial : inspection.trials) inspections_[trial].push_back(&inspection);
    }
    Runs runs(result);
    std::vector<SpeedStates> states;
    for (const std::vector<SpeedSample>& speeds : runs.speeds) {
        const SpeedStates& own = states.emplace_back(speeds, result.header.scenario.time_limit);
        std::ranges::copy(own.changes(), std::back_inserter(changes_));
        for (const SpeedStates::Doubt& doubt : own.doubts()) doubts_.push_back(doubt.change);
    }
    for (const TrialRecord& record : result.trials) {
        if (record.round < 0) continue;
        Entry entry{.run = runs.of_execution[record.execution], .is_repeat = record.is_repeat};
        if (const SpeedSample* speed = record.own_speed()) {
            const SpeedStates& own = states[entry.run];
            const std::optional<std::size_t> state = own.state_of(*speed);
            if (!state) continue;
            entry.is_in_doubt = own.is_in_doubt(*speed);
            entry.state = state;
            entry.is_outdated = !own.is_of_last_state(*speed);
        }
        for (const Measurement& measurement : record.measurements) {
            entry.measurement = &measurement;
            rounds_[{record.trial, measurement.measure}][{record.execution, record.round}] = entry;
        }
    }
}

PairedSamples SampleIndex::paired(const Pairing& pairing, const Table& table) const {
    const std::string_view measure = table.measure;
    const auto baseline = rounds_.find({pairing.baseline, measure});
    const auto variant = rounds_.find({pairing.variant, measure});
    PairedSamples samples;
    if (pairing.obstacle || baseline == rounds_.end() || variant == rounds_.end()) return samples;

    struct Pair {
        ExecutionId execution;
        const Entry& baseline;
        const Entry& variant;
        std::size_t state;
    };
    std::vector<Pair> pairs;
    std::vector<Pair> doubted;
    std::map<std::size_t, std::size_t> last_state_of_run;
    for (const auto& [round, own] : baseline->second) {
        const auto partner = variant->second.find(round);
        if (partner == variant->second.end()) continue;
        const Entry& other = partner->second;
        if (own.state && other.state && own.state != other.state) continue;
        const Pair pair{round.first, own, other, std::max(own.state.value_or(0), other.state.value_or(0))};
        if (own.is_in_doubt || other.is_in_doubt) {
            doubted.push_back(pair);
            continue;
        }
        pairs.push_back(pair);
        last_state_of_run[own.run] = std::max(last_state_of_run[own.run], pair.state);
    }
    samples.is_in_doubt = pairs.empty() && !doubted.empty();
    for (const auto& [execution, own, other, state] : samples.is_in_doubt ? doubted : pairs) {
        if (state < last_state_of_run[own.run]) {
            samples.earlier.emplace_back(own.measurement->value_of(table.compared),
                                         other.measurement->value_of(table.compared));
            continue;
        }
        samples.baseline.push_back(own.measurement);
        samples.variant.push_back(other.measurement);
        samples.repeats.push_back(own.is_repeat);
        samples.is_outdated = samples.is_outdated || own.is_outdated;
        if (samples.executions.empty() || samples.executions.back() != execution) {
            samples.executions.push_back(execution);
            samples.rounds.push_back(0);
        }
        ++samples.rounds.back();
    }
    return samples;
}

const Inspection* SampleIndex::typical_setup_of(TrialId trial, const char* reading) const {
    const auto found = inspections_.find(trial);
    if (found == inspections_.end() || reading == nullptr) return nullptr;
    std::vector<const Inspection*> sets = found->second;
    // A set from the warm-up counts only if it is the one that all rounds used.
    if (sets.back()->round >= 0) std::erase_if(sets, [](const Inspection* set) { return set->round < 0; });
    const auto middle = sets.begin() + static_cast<std::ptrdiff_t>((sets.size() - 1) / 2);
    std::ranges::nth_element(sets, middle, {}, [reading](const Inspection* set) {
        return std::pair(set->readings.number(reading).value_or(0), set->round);
    });
    return *middle;
}

}  // namespace fsshare
