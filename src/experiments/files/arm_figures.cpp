#include "arm_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/volumes/figures.hpp"

namespace fsshare::files {
namespace {

bool is_queued(const ArmReport& arm) {
    return arm.workload.known<std::string>("engine") == "io_uring";
}

std::string depth_text(const ArmReport& arm) {
    return is_queued(arm) ? text_of({.name = "depth"}, arm) : "";
}

std::string switches_text(const ArmReport& arm) {
    const std::optional<double> completed = arm.figures.number("file_switches.completed");
    const std::optional<double> submitted = arm.figures.number("file_switches.submitted");
    return is_queued(arm) && completed && submitted
               ? format_count(*completed) + " of " + format_count(*submitted)
               : "";
}

std::string ends_text(const ArmReport& arm) {
    const std::optional<Interval> ends = stream_ends(arm);
    return ends ? format_duration(Seconds(ends->low)) + " – " + format_duration(Seconds(ends->high)) : "";
}

Value company_rate(const ArmReport& /*arm*/, const ArmSamples& samples) {
    const std::optional<double> moved = sum_of(samples.trials, reading::background_bytes);
    const std::vector<double> times = values_of(samples.trials, {});
    const double seconds = std::accumulate(times.begin(), times.end(), 0.0);
    return moved && seconds > 0 ? *moved / seconds : Value();
}

Value asked_company_rate(const ArmReport& arm, const ArmSamples& /*samples*/) {
    const Workload& keys = arm.workload;
    const std::optional<double> rate = keys.number("background_rate");
    const double clients_at_once =
        keys.known<std::string>("start") == "in_turn" ? 1 : keys.number("clients").value_or(1);
    const double threads =
        keys.number("background_writers").value_or(0) + keys.number("background_readers").value_or(0);
    return rate && arm.has("background") ? *rate * threads * clients_at_once : Value();
}

Figure of_the_cache(const char* name, const char* reading) {
    return {name, Unit::bytes, Summing::sum, reading, Presence::with_its_group};
}

Figure shown(std::string_view table, std::string_view title, std::string (*text)(const ArmReport&)) {
    return {.name = {}, .summing = Summing::none, .table = table, .title = title, .text = text};
}

}  // namespace

Figures figures() {
    static const std::vector<Figure> own{
        shown(calls_caption, "depth", depth_text),
        shown(calls_caption, "file switches", switches_text),
        shown(calls_caption, "threads ended", ends_text),
        {"fragments_unavailable", Unit::text, Summing::inspected, reading::unavailable},
        {"cache.distinct_bytes", Unit::bytes, Summing::sum, reading::distinct},
        of_the_cache("cache.resident_bytes", reading::resident),
        of_the_cache("cache.storage_bytes", reading::storage),
    };
    static const std::vector<Figure> of_company{
        {.name = "background.bytes_per_second",
         .column = "background_bytes_per_second",
         .table = surroundings_caption,
         .title = "company MiB/s",
         .derive = company_rate,
         .text = company_rate_text},
        {.name = "background.asked_bytes_per_second",
         .presence = Presence::with_its_group,
         .column = "background_asked_bytes_per_second",
         .derive = asked_company_rate},
        {.name = "background.longest_stall",
         .unit = Unit::seconds,
         .summing = Summing::largest,
         .reading = reading::background_lag},
    };
    static const std::vector<Figure> all =
        joined({figures_of_every_arm(), own, volumes::figures(), of_company});
    return all;
}

bool has_concurrent_calls(const TableReport& table) {
    const auto concurrent = [](const ArmReport& arm) {
        return arm.has("latency") && (is_queued(arm) || !arm.streams.empty());
    };
    return std::ranges::any_of(table.cells, [&](const CellReport& cell) {
        return concurrent(cell.baseline) || concurrent(cell.variant);
    });
}

std::string p99_of(const ArmReport& arm) {
    return text_of({.name = "latency.p99", .unit = Unit::seconds}, arm);
}

doc::Text p99_text(const CellReport& cell) {
    return {.text = cell.variant.has("latency")
                        ? change_in({.name = "latency.p99", .unit = Unit::seconds}, cell)
                        : ""};
}

std::string company_rate_text(const ArmReport& arm) {
    const auto bare = [](double rate) { return std::string(split(format_rate(rate), ' ').front()); };
    const std::optional<double> achieved = arm.figures.number("background.bytes_per_second");
    const std::optional<double> asked = arm.figures.number("background.asked_bytes_per_second");
    if (!achieved) return "";
    return bare(*achieved) + (asked ? " of " + bare(*asked) : "");
}

}  // namespace fsshare::files
