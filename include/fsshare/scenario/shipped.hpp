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

struct PublishedTable {
    std::string_view name;
    /// As `fsshare-report`.
    std::string_view json;
};

[[nodiscard]] std::span<const PublishedTable> published_tables();

}  // namespace fsshare
