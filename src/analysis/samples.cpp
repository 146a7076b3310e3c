#include "samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsshare/stats/summary.hpp"

namespace fsshare {
namespace {

/// Empty unless every sample has the reading.
std::vector<double> readings_of(const Samples& samples, const char* name) {
    std::vector<double> numbers;
    for (const Measurement* sample : samples) {
        const auto number = sample->readings.number(name);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<double> median_of(const Samples& samples, const char* name) {
    const std::vector<double> numbers = readings_of(samples, name);
    return numbers.empty() ? std::nullopt : std::optional(median(numbers));
}

std::optional<LatencySummary> latency_of(const Samples& samples) {
    LatencyHistogram all;
    for (const Measurement* sample : samples) all.add(sample->latencies);
    if (!all.percentile(0)) return std::nullopt;
    const auto at = [&all](double share) { return all.percentile(share).value_or(Seconds{}); };
    LatencySummary summary{.p50 = at(0.5), .p99 = at(0.99), .p999 = at(0.999), .longest = all.longest()};
    for (const double share : {0.1, 0.5, 0.75, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 0.9999}) {
        if (share <= 0.5 || (1 - share) * static_cast<double>(all.count()) >= 1) {
            summary.percentiles.emplace_back(share, at(share).count());
        }
    }
    return summary;
}

std::optional<double> sum_of(const Samples& samples, const char* name) {
    const std::vector<double> numbers = readings_of(samples, name);
    if (numbers.empty()) return std::nullopt;
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

}  // namespace

SampleIndex::SampleIndex(const Result& result) {
    for (const Inspection& inspection : result.inspections) {
        for (const TrialId trial : inspection.trials) inspections_[trial].push_back(&inspection);
    }
    for (const TrialRecord& record : result.trials) {
        if (record.round < 0) continue;
        for (const Measurement& measurement : record.measurements) {
            rounds_[{record.trial, measurement.measure}][{record.execution, record.round}] = &measurement;
        }
    }
}

PairedSamples SampleIndex::paired(const Pairing& pairing, std::string_view measure) const {
    const auto baseline = rounds_.find({pairing.baseline, measure});
    const auto variant = rounds_.find({pairing.variant, measure});
    PairedSamples samples;
    if (pairing.obstacle || baseline == rounds_.end() || variant == rounds_.end()) return samples;
    for (const auto& [round, measurement] : baseline->second) {
        if (const auto partner = variant->second.find(round); partner != variant->second.end()) {
            samples.baseline.push_back(measurement);
            samples.variant.push_back(partner->second);
            if (samples.executions.empty() || samples.executions.back() != round.first) {
                samples.executions.push_back(round.first);
                samples.rounds.push_back(0);
            }
            ++samples.rounds.back();
        }
    }
    return samples;
}

ArmLayout SampleIndex::layout_of(TrialId trial) const {
    const auto found = inspections_.find(trial);
    if (found == inspections_.end()) return {};
    std::vector<const Inspection*> sets = found->second;
    // A set from the warm-up counts only if it is the one that all rounds used.
    if (sets.back()->round >= 0) std::erase_if(sets, [](const Inspection* set) { return set->round < 0; });
    const auto middle = sets.begin() + static_cast<std::ptrdiff_t>((sets.size() - 1) / 2);
    std::ranges::nth_element(sets, middle, {}, [](const Inspection* set) {
        return std::pair(set->readings.number(reading::fragments_per_file).value_or(0), set->round);
    });
    const Fields& readings = (*middle)->readings;
    return {.fragments_per_file = readings.number(reading::fragments_per_file),
            .switches = readings.number(reading::switches),
            .strip = readings.known<std::string>(reading::strip),
            .unavailable = readings.known<std::string>(reading::unavailable)};
}

std::optional<Interval> stream_ends(const ArmReport& arm) {
    std::vector<double> firsts;
    std::vector<double> lasts;
    for (const std::vector<double>& round : arm.streams) {
        if (round.empty()) continue;
        firsts.push_back(std::ranges::min(round));
        lasts.push_back(std::ranges::max(round));
    }
    return firsts.empty() ? std::nullopt
                          : std::optional(Interval{.low = median(firsts), .high = median(lasts)});
}

ArmReport summarise_arm(const Workload& workload, const Samples& samples, GroupSizes rounds, Seed seed) {
    ArmReport arm{.workload = workload};
    for (const Measurement* sample : samples) arm.values.push_back(sample->time.count());
    if (const auto bytes = readings_of(samples, reading::bytes); !bytes.empty()) {
        const double rate = geometric_mean(bytes, rounds) / geometric_mean(arm.values, rounds);
        if (std::isnormal(rate)) arm.bytes_per_second = rate;
    }
    arm.requests = median_of(samples, reading::requests);
    arm.latency = latency_of(samples);
    arm.depth = median_of(samples, reading::depth);
    arm.submitted_switches = median_of(samples, reading::submitted_switches);
    arm.completed_switches = median_of(samples, reading::completed_switches);
    for (const Measurement* sample : samples) {
        if (!sample->streams.empty()) arm.streams.push_back(sample->streams);
    }
    if (!samples.empty()) arm.spread = spread_of(arm.values, rounds, seed);
    for (const Field& field : samples.empty() ? Fields() : samples.back()->readings) {
        constexpr std::string_view prefix = reading::counter_prefix;
        if (field.name.starts_with(prefix)) {
            arm.counters.set(field.name.substr(prefix.size()),
                             value_or_null(median_of(samples, field.name.c_str())));
        }
    }
    for (const char* name : reading::usage) arm.usage.set(name, value_or_null(median_of(samples, name)));
    if (const auto distinct = sum_of(samples, reading::distinct)) {
        arm.cache = {.distinct_bytes = *distinct,
                     .resident_bytes = sum_of(samples, reading::resident),
                     .storage_bytes = sum_of(samples, reading::storage)};
    }
    return arm;
}

}  // namespace fsshare
