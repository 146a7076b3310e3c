#include "fsshare/report/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "fsshare/report/figure.hpp"
#include "fsshare/stats/summary.hpp"

namespace fsshare {
namespace {

bool is_in_group(const Field& field, std::string_view group) {
    return field.name.size() > group.size() && field.name.starts_with(group) &&
           field.name[group.size()] == '.';
}

}  // namespace

PairedSamples PairedSamples::without(const std::function<bool(const Measurement&)>& is_left_out) const {
    PairedSamples kept;
    kept.earlier = earlier;
    kept.is_in_doubt = is_in_doubt;
    kept.is_outdated = is_outdated;
    std::size_t index = 0;
    bool set_is_kept = false;
    for (std::size_t execution = 0; execution < rounds.size(); ++execution) {
        const std::size_t before = kept.baseline.size();
        for (const std::size_t end = index + rounds[execution]; index < end; ++index) {
            set_is_kept = set_is_kept && repeats[index];
            if (is_left_out(*baseline[index]) || is_left_out(*variant[index])) continue;
            kept.repeats.push_back(std::exchange(set_is_kept, true));
            kept.baseline.push_back(baseline[index]);
            kept.variant.push_back(variant[index]);
        }
        if (kept.baseline.size() == before) continue;
        kept.rounds.push_back(kept.baseline.size() - before);
        kept.executions.push_back(executions[execution]);
    }
    return kept;
}

std::vector<double> values_of(const Samples& samples, const Compared& compared) {
    std::vector<double> values;
    for (const Measurement* sample : samples) values.push_back(sample->value_of(compared));
    return values;
}

SturdyRatio ratio_of(const PairedSamples& samples, const Compared& compared, bool sturdy) {
    std::vector<double> below = values_of(samples.baseline, compared);
    std::vector<double> above = values_of(samples.variant, compared);
    if (compared.better == Better::higher) below.swap(above);
    return sturdy ? sturdy_ratio(below, above, samples.rounds, samples.repeats)
                  : SturdyRatio{.estimate = paired_ratio(below, above, samples.rounds)};
}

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

std::optional<double> sum_of(const Samples& samples, const char* name) {
    const std::vector<double> numbers = readings_of(samples, name);
    if (numbers.empty()) return std::nullopt;
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

Fields ArmReport::group(std::string_view name) const {
    Fields own;
    for (const Field& field : figures) {
        if (is_in_group(field, name)) own.set(field.name.substr(name.size() + 1), field.value);
    }
    return own;
}

bool ArmReport::has(std::string_view group) const {
    return std::ranges::any_of(figures, [group](const Field& field) {
        return is_in_group(field, group) && !std::holds_alternative<std::monostate>(field.value);
    });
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

std::vector<ClientTime> client_times(const Samples& samples, const std::vector<std::string>& hosts) {
    std::size_t count = samples.empty() ? 0 : hosts.size();
    for (const Measurement* sample : samples) count = std::min(count, sample->clients.size());
    std::vector<ClientTime> clients;
    std::vector<double> seconds(samples.size());
    for (std::size_t rank = 0; rank < count; ++rank) {
        std::ranges::transform(samples, seconds.begin(),
                               [rank](const Measurement* sample) { return sample->clients[rank]; });
        clients.push_back(
            {.host = hosts[rank], .seconds = median(seconds), .least_seconds = std::ranges::min(seconds)});
    }
    return clients;
}

ArmReport summarise_arm(const Workload& workload, const Samples& samples, const Compared& compared,
                        GroupSizes rounds, Seed seed) {
    ArmReport arm{.workload = workload, .values = values_of(samples, compared)};
    for (const Measurement* sample : samples) {
        if (!sample->streams.empty()) arm.streams.push_back(sample->streams);
    }
    if (!samples.empty()) arm.spread = spread_of(arm.values, rounds, seed);
    for (const Field& field : samples.empty() ? Fields() : samples.back()->readings) {
        constexpr std::string_view prefix = reading::counter_prefix;
        if (field.name.starts_with(prefix)) {
            arm.figures.set("counters." + field.name.substr(prefix.size()),
                            value_or_null(median_of(samples, field.name.c_str())));
        }
    }

    return arm;
}

}  // namespace fsshare
