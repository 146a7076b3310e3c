#pragma once

#include <cstdint>

#include "fsshare/io/call_order.hpp"
#include "fsshare/scenario/key.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare::files {

namespace measure {
constexpr const char* read = "read";
/// Until the data is on stable storage.
constexpr const char* write = "write";
/// Until the last call returns.
constexpr const char* write_calls = "write_calls";
}  // namespace measure

[[nodiscard]] const Schema& schema();

/// The phases hold a workload's keys in their simplest form: equal phases issue the same calls.
struct WritePhase {
    Pattern pattern;
    int open_flags = 0;
};

enum class Cache : std::uint8_t { evict, drop, warm };

struct ReadPhase {
    Pattern pattern;
    Cache cache = Cache::evict;
};

[[nodiscard]] WritePhase write_phase(const Workload& workload);
[[nodiscard]] ReadPhase read_phase(const Workload& workload);

[[nodiscard]] std::string identity_of(const WritePhase& phase);
[[nodiscard]] std::string identity_of(const ReadPhase& phase);

}  // namespace fsshare::files
