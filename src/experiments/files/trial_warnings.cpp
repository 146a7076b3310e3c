#include "trial_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "foreign_io.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/readings.hpp"

namespace fsshare::files {
namespace {

/// The share of a read that may come from the wrong side of the cache; it moves a time by no more than that.
constexpr double cache_tolerance = 0.01;

/// A little more than a scheduler's time slice.
constexpr Seconds shortest_trial{0.005};

bool meant_to_be_cold(const Measurement& trial) {
    return trial.readings.known<std::string>(reading::cache).value_or("warm") != "warm";
}

bool meant_to_be_warm(const Measurement& trial) {
    return trial.readings.known<std::string>(reading::cache) == "warm";
}

double share_of_read(const Measurement& trial, const char* name) {
    return trial.readings.number(name).value_or(0) /
           std::max(1.0, trial.readings.number(reading::distinct).value_or(0));
}

bool in_memory(const Measurement& /*trial*/, const Host& host) {
    return host.mount && host.mount->in_memory;
}

std::string explain_in_memory(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The file system lives in memory, so these figures say nothing about a disk. Choose a directory "
           "on one.";
}

bool not_cold(const Measurement& trial, const Host& /*host*/) {
    return meant_to_be_cold(trial) && (share_of_read(trial, reading::resident) > cache_tolerance ||
                                       share_of_read(trial, reading::storage) < 1 - cache_tolerance);
}

std::string explain_not_cold(const Measurement& trial, const Host& /*host*/) {
    if (!trial.readings.number(reading::storage)) {
        return "Reads cannot be proven cold, as /proc/self/io does not say what storage delivered.";
    }
    const auto percent = [&trial](const char* name) {
        return format_percent(std::min(1.0, share_of_read(trial, name)));
    };
    const std::string before = trial.readings.number(reading::resident)
                                   ? percent(reading::resident) + " of the data was cached beforehand, and "
                                   : "";
    return fmt::format(
        "Reads were not proven cold: in one, {}storage delivered {}. Such a figure may describe a cache and "
        "not the disk.",
        before, percent(reading::storage));
}

bool not_warm(const Measurement& trial, const Host& /*host*/) {
    return meant_to_be_warm(trial) && share_of_read(trial, reading::storage) > cache_tolerance;
}

std::string explain_not_warm(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "Reads were meant to be warm, but in one, storage delivered {} of the data. Use files that fit in "
        "memory.",
        format_percent(share_of_read(trial, reading::storage)));
}

bool cached_loop(const Measurement& trial, const Host& host) {
    return host.device && host.device->cached_loop && meant_to_be_cold(trial);
}

std::string explain_cached_loop(const Measurement& /*trial*/, const Host& /*host*/) {
    return "A loop device without direct I/O is under this file system, so reads can come from the cache of "
           "its backing file while they look cold. Mend it with `losetup --direct-io=on DEVICE`.";
}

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
        "files were left. That is less interleaved than asked for; depth = 1 keeps the order.",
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
    return {
        {.code = "in_memory", .applies = in_memory, .explain = explain_in_memory},
        {.code = "not_cold", .applies = not_cold, .explain = explain_not_cold},
        {.code = "not_warm", .applies = not_warm, .explain = explain_not_warm},
        {.code = "cached_loop", .applies = cached_loop, .explain = explain_cached_loop},
        {.code = "not_quiet", .applies = not_quiet, .explain = explain_not_quiet},
        {.code = "foreign_io",
         .applies = foreign_io,
         .explain = explain_foreign_io,
         .largest_effect = share_of_foreign_io},
        {.code = "too_short", .applies = too_short, .explain = explain_too_short},
        {.code = "reordered", .applies = reordered, .explain = explain_reordered},
        {.code = "shallow", .applies = shallow, .explain = explain_shallow},
        {.code = "verify", .applies = verified, .explain = explain_verified, .largest_effect = no_effect},
    };
}

void say_whether_reads_were_cold(Report& report, const Samples& all) {
    const auto casts_doubt = [](const Note& warning) {
        return warning.code == "not_cold" || warning.code == "cached_loop";
    };
    report.reads_were_cold =
        std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_cold(*trial); }) &&
        std::ranges::none_of(report.warnings, casts_doubt);
    report.has_warm_reads =
        std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_warm(*trial); });
}

}  // namespace fsshare::files
