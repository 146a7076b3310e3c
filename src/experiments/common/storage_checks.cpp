#include "fsshare/experiments/common/storage_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

TrialWarning not_cold(const StorageWitness& witness) {
    const auto applies = [witness](const Measurement& trial, const Host& host) {
        return witness.share_cached(trial) > cache_tolerance ||
               witness.share_delivered(trial, host) < 1 - cache_tolerance;
    };
    const auto explain = [witness](const Measurement& trial, const Host& host) {
        const double cached = witness.share_cached(trial);
        return fmt::format("A read was not cold: {}, so its time is partly a cache's. {}",
                           cached > cache_tolerance
                               ? format_percent(cached) + " of the data stayed in memory"
                               : "storage delivered only " +
                                     format_percent(witness.share_delivered(trial, host)) + " of the data",
                           witness.to_get_cold);
    };
    return {.code = "not_cold"_code,
            .applies = applies,
            .explain = explain,
            // In memory no read can be cold, and the figures are told as those of memory.
            .spoils = [witness](const Host& host) {
                return witness.is_spoiled_unless_cold && !(host.mount && host.mount->in_memory);
            }};
}

TrialWarning not_quiet() {
    const auto applies = [](const Measurement& trial, const Host& /*host*/) {
        return trial.readings.known<bool>(reading::quiet) == false;
    };
    const auto explain = [](const Measurement& /*trial*/, const Host& /*host*/) {
        return "The device was still busy when timing had to start. Stop whatever else uses it; a new ext4 "
               "file system also writes its inode tables for a while.";
    };
    return {.code = "not_quiet"_code, .applies = applies, .explain = explain};
}

TrialWarning foreign_io(const StorageWitness& witness) {
    const auto applies = [witness](const Measurement& trial, const Host& host) {
        return witness.foreign_bytes(trial, host) > 0;
    };
    const auto explain = [witness](const Measurement& trial, const Host& host) {
        const auto size = [](double bytes) {
            return rounded_size({static_cast<std::uint64_t>(std::clamp(bytes, 0.0, 0x1p63))});
        };
        return fmt::format("Somebody else used the disk: beside one trial's {}, it moved {} more. {}",
                           size(witness.own_bytes(trial)), size(witness.foreign_bytes(trial, host)),
                           witness.about_others);
    };
    const auto share = [witness](const Measurement& trial, const Host& host) {
        return witness.foreign_bytes(trial, host) / std::max(1.0, witness.own_bytes(trial));
    };
    return {.code = "foreign_io"_code, .applies = applies, .explain = explain, .largest_effect = share};
}

TrialWarning too_short(const char* advice) {
    const auto applies = [](const Measurement& trial, const Host& /*host*/) {
        return trial.time < shortest_trial;
    };
    const auto explain = [advice](const Measurement& trial, const Host& /*host*/) {
        return fmt::format(
            "Trials are too short to time well: one took {}, and below {} a single interruption decides the "
            "figure. {}",
            format_duration(trial.time), format_duration(shortest_trial), advice);
    };
    return {.code = "too_short"_code, .applies = applies, .explain = explain};
}

}  // namespace

std::vector<TrialWarning> storage_checks(const StorageWitness& witness) {
    return {not_cold(witness),
            {.code = "cold_unproven"_code, .applies = witness.is_unproven, .explain = witness.why_unproven},
            not_quiet(),
            foreign_io(witness),
            too_short(witness.to_take_longer)};
}

}  // namespace fsshare
