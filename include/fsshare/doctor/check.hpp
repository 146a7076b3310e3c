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

/// The warnings that can move the figures of this kind of experiment by much, the weightiest first.
[[nodiscard]] std::vector<Check> warnings_that_matter(const std::vector<Check>& checks,
                                                      std::string_view kind);

}  // namespace fsshare
