#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "fsshare/base/cpu_list.hpp"

// Small text files under /sys and /proc. Containers hide many, so whatever cannot be read is unknown.
// Only a lack of descriptors throws SystemError: it is no fact about the machine, and would lose a reading.

namespace fsshare {

[[nodiscard]] std::optional<std::string> read_attribute(const std::string& path);
[[nodiscard]] std::optional<std::uint64_t> read_number(const std::string& path);

/// From a list of choices with the active one in brackets.
[[nodiscard]] std::optional<std::string> read_choice(const std::string& path);

/// Empty for a list that is empty, hidden or "(null)".
[[nodiscard]] CpuList read_cpu_list(const std::string& path);

/// The numbers of a file that is one row of them.
[[nodiscard]] std::vector<std::uint64_t> read_numbers(const std::string& path);

/// From a file of `name: value` lines.
[[nodiscard]] std::optional<std::string> read_named_text(const std::string& path, std::string_view name);
[[nodiscard]] std::optional<std::uint64_t> read_named_number(const std::string& path, std::string_view name);

/// The real paths of a directory's entries, sorted.
[[nodiscard]] std::vector<std::string> linked_entries(const std::string& directory);

}  // namespace fsshare
