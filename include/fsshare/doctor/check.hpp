#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fsshare {

/// One thing that can disturb a measurement.
struct Check {
    enum class Status : std::uint8_t { ok, warn, unknown };

    std::string id;
    Status status = Status::unknown;
    std::string found;
    /// For a warning: why it matters, and the command that mends it.
    std::string advice = {};
};

[[nodiscard]] std::string_view name_of(Check::Status status);

/// The checks with these ids that warn, in the order of the ids.
[[nodiscard]] std::vector<Check> warnings_among(const std::vector<Check>& checks,
                                                std::initializer_list<std::string_view> ids);
/// The weightiest first.
[[nodiscard]] std::vector<Check> warnings_that_move_disk_figures(const std::vector<Check>& checks);

}  // namespace fsshare
