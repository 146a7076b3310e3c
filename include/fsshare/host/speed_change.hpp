#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

enum class Phase : std::uint8_t { read, write };

[[nodiscard]] std::string_view name_of(Phase phase);

/// The storage's speed changed for good, as when a write cache or burst credits run out.
struct SpeedChange {
    Phase phase = Phase::read;
    /// Since the run began, and what it had moved in that phase by then.
    Seconds after{};
    Bytes after_bytes = {};
    /// Of one and the same work, in bytes a second.
    double speed_before = 0;
    double speed_after = 0;
};

[[nodiscard]] std::string finding_about(const SpeedChange& change);

}  // namespace fsshare
