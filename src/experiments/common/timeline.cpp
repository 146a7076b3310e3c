#include "timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/storage_report.hpp"

namespace fsshare {
namespace {

using Timeline = std::span<const TimelinePoint>;

double rate_in(const TimelinePoint& point, Phase phase) {
    return phase == Phase::read ? point.read_bytes_per_second : point.written_bytes_per_second;
}

double moved_between(Timeline timeline, Phase phase, double from, double to) {
    double bytes = 0;
    double start = 0;
    for (const TimelinePoint& point : timeline) {
        bytes += rate_in(point, phase) * std::max(0.0, std::min(point.seconds, to) - std::max(start, from));
        start = point.seconds;
    }
    return bytes;
}

double speed_between(Timeline timeline, Phase phase, double from, double to) {
    return to > from ? moved_between(timeline, phase, from, to) / (to - from) : 0;
}

/// Where single intervals scatter too much to show a step, longer ones may.
std::vector<SpeedChange> steps_among(std::vector<SpeedSample> samples, Seconds length) {
    constexpr std::size_t fewest_to_merge = 20;
    while (true) {
        std::vector<SpeedChange> changes = SpeedStates(samples, length).changes();
        if (!changes.empty() || samples.size() < fewest_to_merge) return changes;
        std::vector<SpeedSample> merged;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            if (index % 2 == 0 && index + 1 < samples.size()) {
                merged.push_back(samples[index]);
                continue;
            }
            merged.back().time += samples[index].time;
            merged.back().bytes += samples[index].bytes;
        }
        samples = std::move(merged);
    }
}

/// Each speed is what was moved over the time that it took, without the two intervals that may hold the
/// change.
void refine_speeds(std::vector<SpeedChange>& changes, Timeline timeline) {
    for (SpeedChange& change : changes) {
        const double moment = change.after.count();
        double from = 0;
        double to = timeline.back().seconds;
        for (const SpeedChange& other : changes) {
            if (other.phase == change.phase && other.after < change.after)
                from = std::max(from, other.after.count());
            if (other.phase == change.phase && other.after > change.after)
                to = std::min(to, other.after.count());
        }
        const auto next = std::ranges::upper_bound(timeline, moment + 1e-6, {}, &TimelinePoint::seconds);
        if (next == timeline.end() || next - timeline.begin() < 2) continue;
        const double last_fast = std::prev(next, 2)->seconds;
        if (last_fast > from) change.speed_before = speed_between(timeline, change.phase, from, last_fast);
        if (next->seconds < to) change.speed_after = speed_between(timeline, change.phase, next->seconds, to);
    }
}

/// For changes that are too gradual, too small or too late for a step. The readers need the first tenth to
/// get going.
std::pair<double, double> ends_of(Timeline timeline, Phase phase) {
    const double end = timeline.back().seconds;
    return {speed_between(timeline, phase, end * 0.1, end * 0.35),
            speed_between(timeline, phase, end * 0.75, end)};
}

bool differ_much(double one, double other) {
    return std::max(one, other) > std::min(one, other) * 1.3;
}

std::string course_of_phase(const StorageReport& storage, Phase phase) {
    const char* const who = phase == Phase::read ? "Reading" : "Writing";
    std::string text;
    for (const SpeedChange& change : storage.speed_changes) {
        if (change.phase != phase) continue;
        text += text.empty()
                    ? fmt::format("{} ran at {} for the first {}, which took {}, and then at {}", who,
                                  format_rate(change.speed_before), rounded_size(change.after_bytes),
                                  format_duration(change.after), format_rate(change.speed_after))
                    : fmt::format(", and after {} at {}", rounded_size(change.after_bytes),
                                  format_rate(change.speed_after));
    }
    if (!text.empty()) return text + ".";
    const double end = storage.timeline.back().seconds;
    const double moved = moved_between(storage.timeline, phase, 0, end);
    if (const auto [at_first, at_last] = ends_of(storage.timeline, phase); differ_much(at_first, at_last)) {
        return fmt::format(
            "{} went from {} near the start to {} near the end, over {} and {}, with no step that surely "
            "lasts.",
            who, format_rate(at_first), format_rate(at_last), format_duration(Seconds(end)),
            rounded_sum(moved));
    }
    return fmt::format("{} held {} for {} and {}.", who, format_rate(moved / end),
                       format_duration(Seconds(end)), rounded_sum(moved));
}

bool has_phase(Timeline timeline, Phase phase) {
    return std::ranges::any_of(timeline,
                               [phase](const TimelinePoint& point) { return rate_in(point, phase) > 0; });
}

std::vector<doc::Text> bars_of(Timeline timeline, Phase phase) {
    constexpr std::size_t width = 50;
    constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double step = timeline.back().seconds / width;
    std::vector<double> speeds;
    for (std::size_t place = 0; place < width; ++place) {
        const double start = static_cast<double>(place) * step;
        speeds.push_back(speed_between(timeline, phase, start, start + step));
    }
    const double top = std::ranges::max(speeds);
    std::string bars;
    for (const double speed : speeds)
        bars += blocks.at(std::min(blocks.size() - 1, static_cast<std::size_t>(speed / top * blocks.size())));
    return {{.text = phase == Phase::read ? "Reading" : "Writing"},
            {.text = bars},
            {.text = "█ " + format_rate(top), .tone = doc::Tone::faint}};
}

}  // namespace

void add_timeline(Report& report, const Result& result) {
    StorageReport& storage = storage_of(report);
    std::map<Phase, std::vector<SpeedSample>> samples;
    std::map<Phase, double> moved;
    for (const TrialRecord& record : result.trials) {
        if (record.execution != result.trials.back().execution || record.measurements.empty()) continue;
        const Measurement& interval = record.measurements.front();
        if (interval.time <= Seconds{}) continue;
        const Seconds start(storage.timeline.empty() ? 0 : storage.timeline.back().seconds);
        const TimelinePoint& point = storage.timeline.emplace_back(
            TimelinePoint{.seconds = (start + interval.time).count(),
                          .read_bytes_per_second = reading_of(interval, reading::read_rate),
                          .written_bytes_per_second = reading_of(interval, reading::write_rate)});
        for (const Phase phase : {Phase::read, Phase::write}) {
            const auto bytes = [](double count) {
                return Bytes{static_cast<std::uint64_t>(std::clamp(count, 1.0, 0x1p62))};
            };
            const double own = rate_in(point, phase) * interval.time.count();
            if (interval.readings.known<bool>(reading::paused) != true && (own > 0 || moved[phase] > 0)) {
                samples[phase].push_back({.trial = static_cast<TrialId>(phase),
                                          .phase = phase,
                                          .after = start,
                                          .after_bytes = bytes(moved[phase]),
                                          .time = interval.time,
                                          .bytes = bytes(own)});
            }
            moved[phase] += own;
        }
    }
    if (storage.timeline.empty()) return;
    for (const Phase phase : {Phase::write, Phase::read}) {
        std::ranges::move(steps_among(samples[phase], Seconds(storage.timeline.back().seconds)),
                          std::back_inserter(storage.speed_changes));
    }
    std::ranges::stable_sort(storage.speed_changes, {}, &SpeedChange::after);
    refine_speeds(storage.speed_changes, storage.timeline);
}

std::vector<std::string> findings_about_timeline(const Report& report) {
    const StorageReport& storage = storage_of(report);
    std::vector<std::string> findings;
    for (const Phase phase : {Phase::write, Phase::read}) {
        if (has_phase(storage.timeline, phase)) findings.push_back(course_of_phase(storage, phase));
    }
    if (findings.empty()) return {"Nothing was written or read before the run ended."};
    const auto has_fallen = [&storage](Phase phase) {
        const auto [at_first, at_last] = ends_of(storage.timeline, phase);
        return (at_last < at_first && differ_much(at_first, at_last)) ||
               std::ranges::any_of(storage.speed_changes, [phase](const SpeedChange& change) {
                   return change.phase == phase && change.speed_after < change.speed_before;
               });
    };
    findings.emplace_back(
        has_fallen(Phase::write) || has_fallen(Phase::read)
            ? "Plan long jobs with the last speed. A short test would have shown only the first."
            : "A cache or credits that last longer than this would not show; raise time_limit and "
              "write_limit to look further.");
    const std::optional<Seconds>& limit = report.run.scenario.time_limit;
    if (report.complete && limit && Seconds(storage.timeline.back().seconds) < *limit * 0.8 - Seconds(5))
        findings.emplace_back("It ended before time_limit, as write_limit or the free space was used up.");
    return findings;
}

doc::Document overview_of_timeline(const Report& report) {
    const StorageReport& storage = storage_of(report);
    if (storage.timeline.empty() || storage.timeline.back().seconds <= 0) return {};
    doc::Table bars{.columns = {{.title = "", .align = doc::Align::left},
                                {.title = "0 to " + format_duration(Seconds(storage.timeline.back().seconds)),
                                 .align = doc::Align::left},
                                {.title = "", .align = doc::Align::left}},
                    .rows = {},
                    .attached = false};
    doc::Plot plot{
        .title = "",
        .x = {.title = "seconds", .format = [](double seconds) { return fmt::format("{:g}", seconds); }},
        .y = {.format = format_rate, .reference = 0}};
    for (const Phase phase : {Phase::write, Phase::read}) {
        if (!has_phase(storage.timeline, phase)) continue;
        doc::Series& series = plot.series.emplace_back(
            doc::Series{.name = bars.rows.emplace_back(bars_of(storage.timeline, phase)).front().text});
        for (const TimelinePoint& point : storage.timeline) {
            series.points.push_back({.x = point.seconds,
                                     .y = rate_in(point, phase),
                                     .tip = fmt::format("{} after {}", format_rate(rate_in(point, phase)),
                                                        format_duration(Seconds(point.seconds)))});
        }
    }
    if (!storage.speed_changes.empty())
        plot.divider = {.value = storage.speed_changes.front().after.count(), .label = "the speed changes"};
    return {bars, doc::Plots{.caption = "Speed over time", .plots = {plot}}};
}

void to_json(Json& json, const TimelinePoint& point) {
    json = {{"seconds", point.seconds},
            {"read_bytes_per_second", point.read_bytes_per_second},
            {"written_bytes_per_second", point.written_bytes_per_second}};
}

void from_json(const Json& json, TimelinePoint& point) {
    point = {.seconds = json.at("seconds"),
             .read_bytes_per_second = json.at("read_bytes_per_second"),
             .written_bytes_per_second = json.at("written_bytes_per_second")};
    if (std::min({point.seconds, point.read_bytes_per_second, point.written_bytes_per_second}) < 0)
        throw InputError("its timeline has a figure below 0");
}

}  // namespace fsshare
