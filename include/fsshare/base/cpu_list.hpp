#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fsshare {

/// Numbers of processors, ascending.
using CpuList = std::vector<std::uint32_t>;

/// Reads the kernel's spelling, `0-3,8`. Throws InputError.
[[nodiscard]] CpuList parse_cpu_list(std::string_view text);
[[nodiscard]] std::string format_cpu_list(const CpuList& cpus);

}  // namespace fsshare
