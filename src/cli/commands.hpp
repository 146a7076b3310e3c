#pragma once

#include <cstdint>
#include <functional>

namespace fsshare::cli {

/// `watch` also passes on any status of its command.
enum class Status : std::uint8_t { done = 0, failed = 1, wrong_input = 2, above_limit = 3 };
enum class Format : std::uint8_t { text, json, csv, markdown, html };

using Command = std::function<Status()>;

/// The command that the arguments ask for, ready to be called. Throws InputError.
[[nodiscard]] Command parse_arguments(int count, const char* const* arguments);

}  // namespace fsshare::cli
