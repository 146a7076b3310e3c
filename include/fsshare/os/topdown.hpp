#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fsshare {

constexpr std::string_view topdown_counter = "topdown";

/// What became of the processor's slots, of which it has several in each cycle.
inline constexpr std::array<std::string_view, 4> topdown_shares{"retiring", "bad_speculation",
                                                                "frontend_bound", "backend_bound"};

/// For `perf_event_open`.
struct TopdownEvents {
    std::uint32_t type = 0;
    /// Where the processor has this event, it must lead the group.
    std::optional<std::uint64_t> slots;
    /// In the order of the shares.
    std::array<std::uint64_t, topdown_shares.size()> parts{};
};

/// Nothing unless the kernel lists all four events.
[[nodiscard]] std::optional<TopdownEvents> find_topdown_events(
    const std::string& sources = "/sys/bus/event_source/devices");

}  // namespace fsshare
