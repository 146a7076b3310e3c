#pragma once

#include <cstdint>

#include "fsshare/io/transfer.hpp"
#include "fsshare/runner/experiment.hpp"
#include "fsshare/scenario/key.hpp"
#include "fsshare/storage/scratch_files.hpp"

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
    Method method;
    Creation creation;
};

enum class Cache : std::uint8_t { evict, drop, warm };

struct ReadPhase {
    Pattern pattern;
    Method method;
    int open_flags = 0;
    /// For posix_fadvise.
    int advice = POSIX_FADV_NORMAL;
    Cache cache = Cache::evict;
    bool verify = false;
};

[[nodiscard]] WritePhase write_phase(const Workload& workload);
[[nodiscard]] ReadPhase read_phase(const Workload& workload);

[[nodiscard]] Work work_of(const Workload& workload, std::string_view measured);

/// Why these keys cannot go together on any machine, if they cannot.
[[nodiscard]] std::optional<std::string> contradiction_in(const Workload& workload,
                                                          std::string_view measured);

}  // namespace fsshare::files
