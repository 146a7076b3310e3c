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

/// The threads that work beside the measured phase. Each pattern has a file for each thread, and may have
/// none.
struct CompanyPlan {
    static constexpr Pattern nobody{.files = 0, .file_size = {}, .block = {}, .call = {}};

    WritePhase writers{.pattern = nobody, .method = {}, .creation = {}};
    ReadPhase readers{.pattern = nobody, .method = {}};
    /// Bytes a second for each thread.
    std::optional<Bytes> rate = {};

    [[nodiscard]] std::uint32_t threads() const { return writers.pattern.files + readers.pattern.files; }
};

enum class SharedFile : std::uint8_t { none, segmented, strided };

/// How several processes share the work. A single one has it all as it stands here.
struct ClientsPlan {
    std::uint32_t count = 1;
    bool in_turn = false;
    SharedFile shared_file = SharedFile::none;
    bool read_by_writer = true;
};

[[nodiscard]] WritePhase write_phase(const Workload& workload);
[[nodiscard]] ReadPhase read_phase(const Workload& workload);
[[nodiscard]] CompanyPlan company_plan(const Workload& workload);
/// `all` counts as one; fsshare-mpi puts its number of ranks there first.
[[nodiscard]] ClientsPlan clients_plan(const Workload& workload);

[[nodiscard]] Work work_of(const Workload& workload, std::string_view measured);

/// Why these keys cannot go together on any machine, if they cannot.
[[nodiscard]] std::optional<std::string> contradiction_in(const Workload& workload,
                                                          std::string_view measured);

}  // namespace fsshare::files
