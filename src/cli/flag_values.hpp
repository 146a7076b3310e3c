#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "fsshare/scenario/key.hpp"

namespace fsshare::cli {

/// Takes the spellings, and gives the errors, of a scenario's counts. Throws InputError.
[[nodiscard]] inline std::uint64_t count_of(std::string_view flag, const std::string& written,
                                            std::int64_t least = 0,
                                            std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
    const Key key{.name = flag, .type = KeyType::count, .help = {}, .least = least, .most = most};
    return static_cast<std::uint64_t>(std::get<std::int64_t>(parse_value(key, written)));
}

/// The lower bound catches a forgotten unit: nobody means 150 bytes a second. Throws InputError.
[[nodiscard]] inline Bytes rate_of(std::string_view flag, const std::string& written) {
    const Key key{.name = flag,
                  .type = KeyType::size,
                  .help = {},
                  .least = 1 << 14,
                  .most = std::int64_t{1} << 50U,
                  .is_rate = true};
    return std::get<Bytes>(parse_value(key, written));
}

}  // namespace fsshare::cli
