#include "fsshare/host/speed_change.hpp"

#include <fmt/format.h>

#include "fsshare/base/units.hpp"

namespace fsshare {

std::string_view name_of(Phase phase) {
    return phase == Phase::read ? "read" : "write";
}

std::string finding_about(const SpeedChange& change) {
    return fmt::format(
        "After {} and {} of {}, the storage's speed {} for good, from {} to {}. No figure blends the two.",
        format_duration(change.after), rounded_size(change.after_bytes),
        change.phase == Phase::read ? "reading" : "writing",
        change.speed_after < change.speed_before ? "fell" : "rose", format_rate(change.speed_before),
        format_rate(change.speed_after));
}

}  // namespace fsshare
