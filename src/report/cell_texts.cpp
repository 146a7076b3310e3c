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

}  // namespace

std::string time_of(const ArmReport& arm, const CellReport& cell) {
    return cell.estimate && !arm.values.empty() ? text_of(typical_value_of(arm, cell), cell.compared.unit)
                                                : unknown;
}

Text times_text(const CellReport& cell) {
    return {.text = time_of(cell.baseline, cell) + " → " + time_of(cell.variant, cell)};
}

Text interval_text(const CellReport& cell) {
    if (!cell.estimate || !cell.estimate->interval) return {.text = unknown};
    const auto [low, high] = *cell.estimate->interval;
    return {.text = fmt::format("{} – {}", format_bound(low), format_bound(high))};
}

Text verdict_text(const CellReport& cell) {
    if (const std::string_view words = instead_of_a_verdict(cell); !words.empty())
        return {.text = std::string(words), .tone = Tone::caution};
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
