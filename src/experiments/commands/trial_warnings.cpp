#include "trial_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/storage_checks.hpp"
#include "fsshare/experiments/volumes/warnings.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "readings.hpp"

namespace fsshare::commands {
namespace {

// docs/real-programs.md states these.
constexpr double least_overlap = 0.8;

bool partial_overlap(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.number(reading::overlap).value_or(1) < least_overlap;
}

std::string explain_partial_overlap(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "A command had company for only {:.0f}% of its time, so lasting company would slow it more. {}",
        reading_of(trial, reading::overlap) * 100,
        trial.readings.number(reading::company_restarts) ? "Use company that runs for longer."
                                                         : "--beside keeps a command running throughout.");
}

bool is_mostly_starting(const Measurement& trial) {
    const double restarts = reading_of(trial, reading::company_restarts);
    return restarts >= 10 && trial.time < shortest_trial * restarts;
}

bool company_restarted(const Measurement& trial, const Host& /*host*/) {
    return is_mostly_starting(trial) ||
           (reading_of(trial, reading::company_restarts) > 0 && reading_of(trial, reading::cold_bytes) > 0);
}

std::string explain_company_restarted(const Measurement& trial, const Host& /*host*/) {
    if (is_mostly_starting(trial)) {
        return fmt::format(
            "The company ends at once, and was started {:.0f} times in one trial, so it does little but "
            "start shells.",
            reading_of(trial, reading::company_restarts));
    }
    return "The company ended before the timed commands and was started again, and then found its files in "
           "the cache. It may have left "
           "the disk alone from then on; give it more to do.";
}

bool leftover(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.find(reading::leftovers) != nullptr;
}

std::string explain_leftover(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "A line left {} running, with nothing to do. That is no part of the time, and was ended if it did "
        "not end within a "
        "second. End the line with `wait` to time it, or start a server with --server.",
        to_text(trial.readings.at(reading::leftovers)));
}

double share_cached(const Measurement& trial) {
    return reading_of(trial, reading::resident) / std::max(1.0, reading_of(trial, reading::cold_bytes));
}

bool cold_unproven(const Measurement& trial, const Host& host) {
    const bool may_hide_a_cache =
        fetcher_on(host) != Fetcher::kernel || (host.device && host.device->cached_loop);
    return trial.readings.number(reading::cold_bytes) && (reading_of(trial, reading::unchecked_files) > 0 ||
                                                          (may_hide_a_cache && !is_past_disk_cache(trial)));
}

std::string explain_cold_unproven(const Measurement& trial, const Host& /*host*/) {
    if (reading_of(trial, reading::unchecked_files) == 0)
        return "The cold files left the page cache, but this storage may have a cache of its own.";
    return fmt::format(
        "{:.0f} of the cold files or folders could not be checked, as that takes their owner or root.",
        reading_of(trial, reading::unchecked_files));
}

/// The commands' flushes are not counted, so each write of theirs is allowed the journal entry of one.
double foreign_bytes(const Measurement& trial, const Host& host) {
    if (fetcher_on(host) != Fetcher::kernel) return 0;
    // All that a new file system asks of its image is ours, its journal too.
    if (trial.readings.number(reading::volume_moved) >=
        reading_of(trial, reading::disk_read) + reading_of(trial, reading::disk_written) - (4_MiB).real())
        return 0;
    const double own_read = reading_of(trial, reading::own_read);
    const double own_written = reading_of(trial, reading::own_written);
    const double flushes =
        std::min(reading_of(trial, reading::own_write_calls), own_written / (4_KiB).real());
    const double others_read = reading_of(trial, reading::disk_read) - own_read;
    const double others_written = reading_of(trial, reading::disk_written) - own_written;
    return (others_read > (1_MiB).real() + own_read * 0.05 ? others_read : 0) +
           (others_written > (4_MiB).real() + own_written + flushes * (512_KiB).real() ? others_written : 0);
}

double own_bytes(const Measurement& trial) {
    return reading_of(trial, reading::own_read) + reading_of(trial, reading::own_written);
}

}  // namespace

std::vector<TrialWarning> trial_warnings() {
    std::vector<TrialWarning> warnings = storage_checks(
        {.share_cached = share_cached,
         .share_delivered = [](const Measurement& /*trial*/, const Host& /*host*/) { return 1.0; },
         .is_spoiled_unless_cold = false,
         .to_get_cold = "That happens on tmpfs, and while a program has the files mapped.",
         .is_unproven = cold_unproven,
         .why_unproven = explain_cold_unproven,
         .foreign_bytes = foreign_bytes,
         .own_bytes = own_bytes,
         .about_others = "If a server works for the commands, start it with --server; otherwise `pidstat -d "
                         "1` shows who to stop.",
         .to_take_longer = "Give the command more to do."});
    warnings.insert(
        warnings.begin(),
        {{.code = "partial_overlap"_code, .applies = partial_overlap, .explain = explain_partial_overlap},
         {.code = "company_restarted"_code,
          .applies = company_restarted,
          .explain = explain_company_restarted},
         {.code = "leftover"_code, .applies = leftover, .explain = explain_leftover}});
    std::ranges::move(volumes::trial_warnings(), std::back_inserter(warnings));
    return warnings;
}

}  // namespace fsshare::commands
