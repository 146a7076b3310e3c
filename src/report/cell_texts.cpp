#include "fsshare/report/cell_texts.hpp"

#include <fmt/format.h>

#include <cmath>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {

using doc::Text;
using doc::Tone;

namespace {

constexpr const char* unknown = "–";

Tone tone_of(Verdict verdict) {
    if (verdict == Verdict::slower) return Tone::bad;
    if (verdict == Verdict::faster) return Tone::good;
    return verdict == Verdict::same ? Tone::strong : Tone::plain;
}

std::string rate_text(const ArmReport& arm) {
    return arm.bytes_per_second ? format_rate(*arm.bytes_per_second) : unknown;
}

}  // namespace

std::string time_of(const ArmReport& arm, const CellReport& cell) {
    return cell.estimate && !arm.values.empty() ? format_duration(Seconds(typical_time(arm, cell))) : unknown;
}

Text times_text(const CellReport& cell) {
    return {.text = time_of(cell.baseline, cell) + " → " + time_of(cell.variant, cell)};
}

std::string bare_rate(const ArmReport& arm) {
    const std::string rate = rate_text(arm);
    return rate.substr(0, rate.find(' '));
}

Text interval_text(const CellReport& cell) {
    if (!cell.estimate || !cell.estimate->interval) return {.text = unknown};
    const auto [low, high] = *cell.estimate->interval;
    return {.text = fmt::format("{} – {}", format_bound(low), format_bound(high))};
}

Text verdict_text(const CellReport& cell) {
    return {.text = std::string(cell.verdict == Verdict::inconclusive ? "unclear" : name_of(cell.verdict)),
            .tone = tone_of(cell.verdict)};
}

Text ratio_text(const CellReport& cell) {
    return {.text = cell.estimate ? format_ratio(cell.estimate->ratio) + "×" : unknown,
            .tone = tone_of(cell.verdict)};
}

// "0.91× faster" would read as a speed.
Text ratio_and_verdict(const CellReport& cell) {
    Text text = verdict_text(cell);
    if (cell.estimate) text.text += " (" + ratio_text(cell).text + ")";
    return text;
}

std::string what_is_known(Interval interval) {
    constexpr double widest_useful = 10;
    if (interval.high <= 1) return "costs nothing";
    if (interval.high < 2) return fmt::format("costs at most {:.0f}%", std::ceil((interval.high - 1) * 100));
    if (interval.high > widest_useful) return "cannot be judged in this much noise";
    return fmt::format("takes at most {:.1f}× as long", std::ceil(interval.high * 10) / 10);
}

Text rates_text(const CellReport& cell) {
    return {.text = bare_rate(cell.baseline) + " → " + rate_text(cell.variant)};
}

Text requests_text(const CellReport& cell) {
    if (!cell.baseline.requests || !cell.variant.requests) return {.text = unknown};
    return {.text = format_count(*cell.baseline.requests) + " → " + format_count(*cell.variant.requests)};
}

std::string requests_of(const ArmReport& arm) {
    return arm.requests ? format_count(*arm.requests) : unknown;
}

std::string fragments_of(const ArmReport& arm) {
    if (!arm.layout.fragments_per_file) return arm.layout.unavailable ? "unavailable" : unknown;
    const double fragments = *arm.layout.fragments_per_file;
    return fragments < 10 ? fmt::format("{:.2g}", fragments) : fmt::format("{:.0f}", fragments);
}

std::string p99_of(const ArmReport& arm) {
    return arm.latency ? format_duration(arm.latency->p99) : "";
}

Text p99_text(const CellReport& cell) {
    return {.text = cell.variant.latency ? p99_of(cell.baseline) + " → " + p99_of(cell.variant) : ""};
}

Text strip_of(const ArmReport& arm) {
    return {.text = arm.layout.strip.value_or(""), .tone = Tone::letters};
}

Text fragments_text(const CellReport& cell) {
    if (!cell.variant.layout.fragments_per_file) return {.text = fragments_of(cell.variant)};
    return {.text = fragments_of(cell.baseline) + " → " + fragments_of(cell.variant)};
}

Text strip_text(const CellReport& cell) {
    return strip_of(cell.variant);
}

Text published_text(const CellReport& cell) {
    return {.text = thesis_figure(cell)};
}

Text remark_text(const CellReport& cell) {
    if (cell.control) {
        return {.text = cell.baseline.workload == cell.variant.workload ? "" : "(same calls)",
                .tone = Tone::faint};
    }
    if (!cell.samples_to_settle) return {};
    return {.text = fmt::format(
                "needs ~{} more {}{}", format_count(static_cast<double>(*cell.samples_to_settle)),
                cell.rounds.size() > 1 ? "execution" : "round", cell.samples_to_settle == 1U ? "" : "s"),
            .tone = Tone::faint};
}

Text flags_text(const CellReport& cell) {
    return {.text = cell.flags.empty() ? "" : "! " + join(cell.flags, ", "), .tone = Tone::caution};
}

}  // namespace fsshare
