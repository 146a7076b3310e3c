#include "arm_figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsshare/experiments/files/readings.hpp"

namespace fsshare::files {
namespace {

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

/// The layout of the set with the median count of fragments.
ArmLayout layout_of(std::vector<const Inspection*> sets) {
    if (sets.empty()) return {};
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

Fields volume_figures(const Samples& samples) {
    const auto type =
        samples.empty() ? std::nullopt : samples.front()->readings.known<std::string>(reading::volume_type);
    if (!type) return {};
    const auto whole = [&samples](const char* name) {
        const std::optional<double> median = median_of(samples, name);
        return median ? Value(static_cast<std::int64_t>(std::llround(*median))) : Value();
    };
    return {{.name = "type", .value = *type},
            {.name = "size", .value = whole(reading::volume_size)},
            {.name = "used", .value = value_or_null(median_of(samples, reading::volume_used))},
            {.name = "readahead", .value = whole(reading::volume_readahead)},
            {.name = "free_bytes", .value = whole(reading::free_bytes)},
            {.name = "free_runs", .value = whole(reading::free_runs)},
            {.name = "largest_free_run", .value = whole(reading::largest_free_run)},
            {.name = "image_fragments", .value = whole(reading::image_fragments)}};
}

Fields background_figures(const ArmReport& arm, const Samples& samples) {
    const std::optional<double> moved = sum_of(samples, reading::background_bytes);
    const double seconds = std::accumulate(arm.values.begin(), arm.values.end(), 0.0);
    if (!moved || seconds <= 0) return {};
    const std::optional<double> rate = arm.workload.number("background_rate");
    const double clients_at_once = arm.workload.known<std::string>("start") == "in_turn"
                                       ? 1
                                       : arm.workload.number("clients").value_or(1);
    const double threads = (arm.workload.number("background_writers").value_or(0) +
                            arm.workload.number("background_readers").value_or(0)) *
                           clients_at_once;
    return {{.name = "bytes_per_second", .value = *moved / seconds},
            {.name = "asked_bytes_per_second", .value = rate ? *rate * threads : Value()}};
}

}  // namespace

void add_figures(ArmReport& arm, const ArmSamples& own) {
    const Samples& samples = own.trials;
    if (const auto bytes = readings_of(samples, reading::bytes); !bytes.empty()) {
        const double rate = geometric_mean(bytes, own.rounds) / geometric_mean(arm.values, own.rounds);
        if (std::isnormal(rate)) arm.bytes_per_second = rate;
    }
    arm.requests = median_of(samples, reading::requests);
    arm.latency = latency_of(samples);
    arm.depth = median_of(samples, reading::depth);
    arm.submitted_switches = median_of(samples, reading::submitted_switches);
    arm.completed_switches = median_of(samples, reading::completed_switches);
    if (const auto distinct = sum_of(samples, reading::distinct)) {
        arm.cache = {.distinct_bytes = *distinct,
                     .resident_bytes = sum_of(samples, reading::resident),
                     .storage_bytes = sum_of(samples, reading::storage)};
    }
    arm.layout = layout_of(own.inspections);
    arm.volume = volume_figures(samples);
    arm.background = background_figures(arm, samples);
}

}  // namespace fsshare::files
