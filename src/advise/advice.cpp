#include "fsshare/advise/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "block_sweep.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "remedies.hpp"

namespace fsshare {
namespace {

constexpr double poor_fit = 0.15;

double seconds_added(const CellReport& cell) {
    return typical_value_of(cell.variant, cell) - typical_value_of(cell.baseline, cell);
}

std::string price_of(const Remedy& remedy, const CellReport& price) {
    const std::string ratio = format_ratio(price.estimate.value_or(RatioEstimate{}).ratio);
    if (remedy.measure != "read") return fmt::format(", but later reading takes {}× as long", ratio);
    const double reads = std::ceil(seconds_added(price) / -seconds_added(remedy.cell));
    return fmt::format(", but writing takes {}× as long, which {} back", ratio,
                       reads > 1 ? fmt::format("{:.0f} reads pay", reads) : "one read pays");
}

std::string what_to_do(const Remedy& remedy) {
    const RatioEstimate estimate = remedy.cell.estimate.value_or(RatioEstimate{});
    const Interval interval = estimate.interval.value_or(Interval{});
    const bool reads = remedy.measure == "read";
    const char* read = remedy.for_writers ? "later reading" : "reading";
    std::string text =
        fmt::format("{}: {} takes {}× as long ({}–{})", remedy.action, reads ? read : "writing",
                    format_ratio(estimate.ratio), format_bound(interval.low), format_bound(interval.high));
    if (remedy.price) text += price_of(remedy, *remedy.price);
    if (!remedy.cell.weighty_flags.empty())
        text += fmt::format(" (mind {})", listed(remedy.cell.weighty_flags, "and"));
    return fmt::format("{}. How: {}.", text, remedy.how);
}

std::vector<std::string> findings_of(const Advice& advice) {
    std::vector<std::string> findings;
    std::set<std::string> named;
    std::size_t unsure = 0;
    std::vector<Remedy> remedies = advice.remedies;
    // A gain that costs nothing comes before a larger one that does.
    std::ranges::stable_partition(remedies, [](const Remedy& remedy) { return !remedy.price; });
    for (const Remedy& remedy : remedies) {
        if (remedy.cell.verdict == Verdict::faster && named.insert(remedy.name).second) {
            findings.push_back(what_to_do(remedy));
        }
        const auto& estimate = remedy.cell.estimate;
        if (remedy.cell.verdict == Verdict::inconclusive && estimate &&
            (!estimate->interval || estimate->interval->low < 1 / (1 + bearable_cost))) {
            ++unsure;
        }
    }
    if (std::optional<std::string> cached = finding_about(advice.disk_cache))
        findings.insert(findings.begin(), std::move(*cached));
    if (findings.empty()) {
        findings.emplace_back(unsure == 0
                                  ? "Nothing to gain here: no remedy makes reading or writing clearly faster."
                                  : "Nothing to gain here that could be measured.");
    }
    for (const SpeedChange& change : advice.speed_changes) findings.push_back(finding_about(change));
    if (unsure > 0) {
        findings.push_back(
            fmt::format("Noise may hide a gain in {} of the trials of remedies; `--set time_limit=10min` "
                        "gives them more rounds.",
                        unsure));
    }
    return findings;
}

/// The rounds were fitted to the time on purpose, and the intervals show what that cost.
bool is_expected(const std::string& code) {
    return warning::row_of(code).says == warning::Says::limits_cut_in;
}

void add_warnings_of(Advice& advice, std::span<const Report> reports) {
    for (const Report& report : reports) {
        for (const Note& warning : report.warnings) {
            if (!is_expected(warning.code) &&
                std::ranges::count(advice.warnings, warning.code, &Note::code) == 0) {
                advice.warnings.push_back(warning);
            }
        }
    }
}

}  // namespace

Advice advise(std::span<const Report> sweeps, std::span<const Report> remedies,
              std::vector<SpeedChange> speed_changes) {
    Advice advice{.host = sweeps.front().run.host,
                  .blocks = block_costs(sweeps),
                  .smallest_read_block = smallest_good_block(sweeps),
                  .remedies = remedies_in(remedies),
                  .disk_cache = storage_of(sweeps.front()).disk_cache,
                  .speed_changes = std::move(speed_changes)};
    advice.model = fit_model(advice.blocks, advice.host);
    for (BlockCost& cost : advice.blocks) std::erase_if(cost.cell.flags, is_expected);
    for (Remedy& remedy : advice.remedies) std::erase_if(remedy.cell.flags, is_expected);
    advice.findings = findings_of(advice);
    add_warnings_of(advice, sweeps);
    add_warnings_of(advice, remedies);
    if (advice.model && advice.model->largest_error > poor_fit) {
        advice.warnings.push_back({.code = "poor_fit"_code,
                                   .message = fmt::format("The model is up to {} from what was measured. "
                                                          "Trust the measured figures and their intervals.",
                                                          format_percent(advice.model->largest_error))});
    }
    return advice;
}

std::string layout_options_for(const FittedModel& model) {
    const bool slow = model.bytes_per_second < (10_MiB).real();
    return fmt::format("--seek {:.3f}ms --speed {:.0f}{}", model.switch_time.count() * 1e3,
                       std::max(slow ? 16.0 : 1.0, model.bytes_per_second / (slow ? 1_KiB : 1_MiB).real()),
                       slow ? "KiB" : "MiB");
}

}  // namespace fsshare
