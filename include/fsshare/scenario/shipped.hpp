#pragma once

#include <span>
#include <string_view>

namespace fsshare {

struct ShippedScenario {
    std::string_view name;
    std::string_view toml;
};

/// The files under scenarios/, compiled in so that they work wherever the program is.
[[nodiscard]] std::span<const ShippedScenario> shipped_scenarios();

}  // namespace fsshare
