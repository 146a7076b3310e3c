#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fsshare {

/// The indices of the keys, from the lowest key to the highest. Equal keys keep their order.
[[nodiscard]] std::vector<std::uint32_t> order_of(std::span<const std::uint64_t> keys);

/// Each key's place in that order.
[[nodiscard]] std::vector<std::uint32_t> ranks_of(std::span<const std::uint64_t> keys);

}  // namespace fsshare
