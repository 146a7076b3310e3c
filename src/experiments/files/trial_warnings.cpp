#include "trial_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cache_proof.hpp"
#include "foreign_io.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/readings.hpp"
#include "surroundings_warnings.hpp"

namespace fsshare::files {
namespace {

/// A little more than a scheduler's time slice.
constexpr Seconds shortest_trial{0.005};

bool not_quiet(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::quiet) == false;
}

std::string explain_not_quiet(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The device was still busy when timing had to start. Stop whatever else uses it; a new ext4 file "
           "system also writes its inode tables for a while.";
}

bool foreign_io(const Measurement& trial, const Host& host) {
    return foreign_bytes(trial, host).has_value();
}

double share_of_foreign_io(const Measurement& trial, const Host& host) {
    return foreign_bytes(trial, host).value_or(Bytes{0}).real() /
           std::max(1.0, trial.readings.number(reading::bytes).value_or(0));
}

std::string explain_foreign_io(const Measurement& trial, const Host& host) {
    return fmt::format(
        "Somebody else used the disk: beside one trial's {}, it moved {} more. `pidstat -d 1` shows who; "
        "stop them and run again.",
        rounded_size(Bytes{static_cast<std::uint64_t>(
            std::clamp(trial.readings.number(reading::bytes).value_or(0), 0.0, 0x1p63))}),
        rounded_size(foreign_bytes(trial, host).value_or(Bytes{0})));
}

bool too_short(const Measurement& trial, const Host& /*host*/) {
    return trial.time < shortest_trial;
}

std::string explain_too_short(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "Trials are too short to time well: one took {}, and below {} a single interruption decides the "
        "figure. Use larger files.",
        format_duration(trial.time), format_duration(shortest_trial));
}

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
        {.code = "not_quiet"_code, .applies = not_quiet, .explain = explain_not_quiet},
        {.code = "foreign_io"_code,
         .applies = foreign_io,
         .explain = explain_foreign_io,
         .largest_effect = share_of_foreign_io},
        {.code = "too_short"_code, .applies = too_short, .explain = explain_too_short},
        {.code = "reordered"_code, .applies = reordered, .explain = explain_reordered},
        {.code = "shallow"_code, .applies = shallow, .explain = explain_shallow},
        {.code = "verify"_code, .applies = verified, .explain = explain_verified},
    };
    warnings.insert(warnings.end(), others.begin(), others.end());
    std::ranges::copy(surroundings_warnings(), std::back_inserter(warnings));
    return warnings;
}

void say_whether_reads_were_cold(Report& report, const Samples& all) {
    report.reads_were_cold =
        std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_cold(*trial); });
    report.has_warm_reads =
        std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_warm(*trial); });
}

}  // namespace fsshare::files
