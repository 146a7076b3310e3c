#include "cache_proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "foreign_io.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/storage_checks.hpp"
#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/host/file_system_type.hpp"

namespace fsshare::files {
namespace {

double share_of(const Measurement& trial, const char* part, const char* whole = reading::distinct) {
    return std::clamp(
        trial.readings.number(part).value_or(0) / std::max(1.0, trial.readings.number(whole).value_or(0)),
        0.0, 1.0);
}

bool lies_in_memory(const Measurement& /*trial*/, const Host& host) {
    return host.mount && host.mount->in_memory;
}

std::string explain_in_memory(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The file system lives in memory, so these figures say nothing about a disk. Choose a directory "
           "on one.";
}

bool storage_is_counted(const Measurement& trial, const Host& host) {
    const std::optional<double> delivered = trial.readings.number(reading::storage);
    const Fetcher fetcher = fetcher_on(host);
    return delivered && (fetcher == Fetcher::kernel || (fetcher == Fetcher::unknown && *delivered > 0));
}

/// Below a new file system, the disk too must have delivered it.
double delivered_share(const Measurement& trial) {
    const bool has_disk_below =
        trial.readings.number(reading::image_read) && trial.readings.number(reading::disk_read);
    return std::min(share_of(trial, reading::storage),
                    has_disk_below ? share_of(trial, reading::disk_read) : 1);
}

bool stayed_cached(const Measurement& trial) {
    return share_of(trial, reading::resident) > cache_tolerance;
}

double cold_share_cached(const Measurement& trial) {
    return meant_to_be_cold(trial) ? share_of(trial, reading::resident) : 0;
}

double cold_share_delivered(const Measurement& trial, const Host& host) {
    return meant_to_be_cold(trial) && storage_is_counted(trial, host) ? delivered_share(trial) : 1;
}

bool cold_unproven(const Measurement& trial, const Host& host) {
    return meant_to_be_cold(trial) && !stayed_cached(trial) && !storage_is_counted(trial, host) &&
           !is_past_disk_cache(trial);
}

std::string explain_cold_unproven(const Measurement& trial, const Host& host) {
    const auto hidden_cache = [](const char* owner) {
        return fmt::format(
            "Reads missed the page cache, but {} may have served them from a cache of its own. If you know "
            "its size, `--set disk_cache=SIZE` gets past it.",
            owner);
    };
    const Fetcher fetcher = fetcher_on(host);
    if (fetcher == Fetcher::zfs) return hidden_cache("ZFS");
    if (fetcher == Fetcher::daemon) return hidden_cache("the FUSE daemon");
    if (fetcher == Fetcher::server) return hidden_cache("the server");
    if (trial.readings.number(reading::storage)) return hidden_cache("the file system");
    return "Reads cannot be proven cold, as /proc/self/io does not say what storage delivered. To be sure, "
           "use "
           "files larger than memory.";
}

bool was_not_cached(const Measurement& trial) {
    return trial.readings.number(reading::resident) &&
           share_of(trial, reading::resident) < 1 - cache_tolerance;
}

bool not_warm(const Measurement& trial, const Host& host) {
    return meant_to_be_warm(trial) && fetcher_on(host) != Fetcher::zfs &&
           (share_of(trial, reading::storage) > cache_tolerance || was_not_cached(trial));
}

std::string explain_not_warm(const Measurement& trial, const Host& host) {
    if (!was_not_cached(trial)) {
        return fmt::format(
            "Reads were meant to be warm, but in one, storage delivered {} of the data. Use files that fit "
            "in "
            "memory.",
            format_percent(share_of(trial, reading::storage)));
    }
    return fmt::format("Reads were meant to be warm, but one began with {} of its data cached. {}",
                       format_percent(share_of(trial, reading::resident)),
                       fetcher_on(host) == Fetcher::daemon
                           ? "FUSE empties a file's cache at each open; try the mount option kernel_cache."
                           : "Use files that fit in memory.");
}

bool surely_buffered(const Measurement& trial) {
    return share_of(trial, reading::buffered, reading::bytes) > cache_tolerance;
}

bool not_direct(const Measurement& trial, const Host& host) {
    return (!lies_in_memory(trial, host) || trial.readings.find(volumes::reading::volume_type) != nullptr) &&
           (surely_buffered(trial) || trial.readings.known<bool>(reading::queued_without_extents) == true);
}

std::string explain_not_direct(const Measurement& trial, const Host& host) {
    if (!surely_buffered(trial)) {
        return "In files without extents, O_DIRECT writes that the queue reorders go through the page cache. "
               "Use depth = 1, or ext4 with extents.";
    }
    const std::string type = trial.readings.known<std::string>(volumes::reading::volume_type)
                                 .value_or(host.mount ? host.mount->type : "");
    const bool writes = trial.readings.number(reading::flushes).has_value();
    const char* advice = "Choose ext4 or XFS with --dir to time direct I/O.";
    if (writes && type_named(type).family == Family::btrfs)
        advice = "On btrfs, try a directory with `chattr +C` and no RAID.";
    if (writes && type_named(type).family == Family::ext)
        advice = "Write in order, or use ext4 with extents and no data=journal.";
    return fmt::format("O_DIRECT was asked for, but {} of one {} went through the page cache. {}",
                       format_percent(share_of(trial, reading::buffered, reading::bytes)),
                       writes ? "write" : "read", advice);
}

bool cached_loop(const Measurement& trial, const Host& host) {
    return host.device && host.device->cached_loop && meant_to_be_cold(trial) && !is_past_disk_cache(trial);
}

std::string explain_cached_loop(const Measurement& /*trial*/, const Host& /*host*/) {
    return "Reads that look cold may come from the cache of the file behind a loop device. Mend it with "
           "`losetup --direct-io=on DEVICE`.";
}

}  // namespace

bool meant_to_be_cold(const Measurement& trial) {
    return trial.readings.known<std::string>(reading::cache).value_or("warm") != "warm";
}

bool meant_to_be_warm(const Measurement& trial) {
    return trial.readings.known<std::string>(reading::cache) == "warm";
}

std::vector<TrialWarning> cache_warnings() {
    std::vector<TrialWarning> warnings = storage_checks(
        {.share_cached = cold_share_cached,
         .share_delivered = cold_share_delivered,
         .is_spoiled_unless_cold = true,
         .to_get_cold = "Run again, or choose another --dir.",
         .is_unproven = cold_unproven,
         .why_unproven = explain_cold_unproven,
         .foreign_bytes = foreign_bytes,
         .own_bytes =
             [](const Measurement& trial) { return trial.readings.number(reading::bytes).value_or(0); },
         .about_others = "`pidstat -d 1` shows who; stop them and run again.",
         .to_take_longer = "Use larger files."});
    warnings.insert(warnings.begin(),
                    {.code = "in_memory"_code, .applies = lies_in_memory, .explain = explain_in_memory});
    warnings.insert(warnings.end(),
                    {{.code = "not_warm"_code, .applies = not_warm, .explain = explain_not_warm},
                     {.code = "not_direct"_code, .applies = not_direct, .explain = explain_not_direct},
                     {.code = "cached_loop"_code, .applies = cached_loop, .explain = explain_cached_loop}});
    return warnings;
}

}  // namespace fsshare::files
