#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "fsshare/io/call_order.hpp"
#include "fsshare/io/test_data.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/stats/latency.hpp"

namespace fsshare {

enum class Direction : std::uint8_t { read, write };
enum class EngineKind : std::uint8_t { sync, io_uring };

/// How calls are issued, apart from which.
struct Method {
    EngineKind engine = EngineKind::sync;
    /// Calls in flight in each thread.
    std::uint32_t depth = 1;
    /// When a file's calls reach the end of such a step, the next is preallocated or prefetched. 0 for none.
    Bytes step = {};
};

/// Where a job's bytes lie in files that it shares with others. As it stands, it has the files to itself.
struct FileSlice {
    /// The number of its first file among all, which decides the files' contents.
    std::uint32_t first_file = 0;
    Bytes start = {};
    /// After each such block, so much belongs to others. No call may cross the end of a block.
    Bytes block = {};
    Bytes gap = {};

    [[nodiscard]] Bytes of(Bytes offset) const {
        return {start.count + offset.count + (gap.count == 0 ? 0 : offset.count / block.count * gap.count)};
    }
};

/// A read that is checked has found other bytes than were written.
class WrongData : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Job {
    std::span<const File> files;
    Direction direction = Direction::read;
    Pattern pattern;
    Seed seed{0};
    Method method = {};
    /// What to write; or, for a read, what every byte must be if it is to be checked.
    const TestData* data = nullptr;
    /// The kernel silently cuts a request to prefetch at about the readahead size, so it is asked in parts.
    Bytes prefetch_part = 128_KiB;
    FileSlice slice = {};
};

struct TransferOutcome {
    Bytes moved;
    StoredLatencies latencies;
    /// The calls in flight in a thread, averaged over the time in which it had any.
    double depth = 0;
    std::uint32_t asked_depth = 1;
    /// How often a call was for another file than the one before, as submitted and as completed.
    /// Threads have no common order, so there these are 0.
    std::uint64_t submitted_switches = 0;
    std::uint64_t completed_switches = 0;
    /// If there was a thread for each file: from their release to the last call of each.
    std::vector<double> stream_seconds;
};

/// One timed phase. Buffers, rings and threads are made before `run` and taken down after it, so that timing
/// `run` times the calls alone.
class Transfer {
public:
    explicit Transfer(const Job& job);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer();

    /// Once only. Returns when no call is in flight, also if it throws.
    void run();

    [[nodiscard]] TransferOutcome outcome() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The memory that a transfer's buffers take.
[[nodiscard]] Bytes buffer_memory(const Pattern& pattern, const Method& method);

/// Why io_uring cannot be used here, with the likely causes; nothing if it can.
[[nodiscard]] std::optional<std::string> io_uring_obstacle(std::uint32_t depth);

}  // namespace fsshare
