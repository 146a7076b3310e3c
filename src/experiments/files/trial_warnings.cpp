#include "trial_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cache_proof.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/volumes/warnings.hpp"
#include "surroundings_warnings.hpp"

namespace fsshare::files {
namespace {

bool reordered(const Measurement& trial, const Host& /*host*/) {
    // A few switches are those between whole files, which mean nothing.
    const double submitted = trial.readings.number(reading::submitted_switches).value_or(0);
    return submitted >= 10 &&
           trial.readings.number(reading::completed_switches).value_or(submitted) < submitted / 2;
}

std::string explain_reordered(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "The kernel regrouped the queued calls by file: in one trial, {:.0f} of {:.0f} switches between "
        "files were left. Use depth = 1 to keep the order.",
        trial.readings.number(reading::completed_switches).value_or(0),
        trial.readings.number(reading::submitted_switches).value_or(0));
}

bool shallow(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.number(reading::depth).value_or(1) * 2 <
           trial.readings.number(reading::asked_depth).value_or(1);
}

std::string explain_shallow(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "The queue did not fill: one trial reached a depth of {:.1f} of {:.0f}. A flush after each block "
        "drains it, and so do small files.",
        trial.readings.number(reading::depth).value_or(1),
        trial.readings.number(reading::asked_depth).value_or(1));
}

bool verified(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::verified) == true;
}

std::string explain_verified(const Measurement& /*trial*/, const Host& /*host*/) {
    return "Every byte read was right. With verify on, the times include the checking.";
}

}  // namespace

std::vector<TrialWarning> trial_warnings() {
    std::vector<TrialWarning> warnings = cache_warnings();
    const std::vector<TrialWarning> others{
        {.code = "reordered"_code, .applies = reordered, .explain = explain_reordered},
        {.code = "shallow"_code, .applies = shallow, .explain = explain_shallow},
        {.code = "verify"_code, .applies = verified, .explain = explain_verified},
    };
    warnings.insert(warnings.end(), others.begin(), others.end());
    std::ranges::copy(volumes::trial_warnings(), std::back_inserter(warnings));
    std::ranges::copy(surroundings_warnings(), std::back_inserter(warnings));
    return warnings;
}

void say_whether_reads_were_cold(Report& report, const Samples& all) {
    storage_of(report).reads_were_cold =
        std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_cold(*trial); });
    storage_of(report).has_warm_reads =
        std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_warm(*trial); });
}

}  // namespace fsshare::files
