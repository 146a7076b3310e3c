#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fsshare/io/transfer.hpp"

namespace fsshare {

/// A part of a file, for one thread to go through.
struct Passage {
    File file{-1, {}};
    Bytes start;
    /// 0 if there is nothing to do just now.
    Bytes size;
};

/// Replaces the last passage of the thread with that number. False once there is no more. It is called in
/// that thread.
using PassageSource = std::function<bool(std::size_t thread, Passage& passage)>;

/// Threads that all stream in one direction.
struct CompanyJob {
    /// Each thread goes through one of these, or else through what `source` gives it.
    std::span<const File> files = {};
    Direction direction = Direction::read;
    /// Of one file, in order.
    Pattern pattern;
    Method method = {};
    /// For each thread, in bytes a second.
    std::optional<Bytes> rate = {};
    std::size_t threads = files.size();
    PassageSource source = {};
};

/// What a company has done since its start.
struct CompanyTally {
    /// By calls that have returned, and whose flush has.
    Bytes moved;
    /// What the rate had asked for one block earlier, so that a block in flight is not held against it.
    Bytes due;
    /// The readers' part of `moved`.
    Bytes read;
    /// By the writers' calls, including those in flight.
    Bytes written;
    /// How often the writers waited for stable storage.
    std::uint64_t flushes = 0;
    /// Of any thread with a rate: the longest from when a block was due until it was done and flushed; and
    /// the most by which that went past the time of its next block, which is how far it was behind.
    Seconds longest_wait{};
    Seconds longest_lag{};
    /// Threads whose source has no more.
    std::size_t finished = 0;
};

/// Background readers and writers. At the end of its file, a writer flushes and empties it, a reader evicts
/// it, and each begins again.
class Company {
public:
    /// The threads wait for `start`. `seed` decides the data, and when each thread's blocks are due.
    Company(const std::vector<CompanyJob>& jobs, Seed seed);
    Company(const Company&) = delete;
    Company& operator=(const Company&) = delete;
    ~Company();

    void start();
    /// Quick enough to stand inside a timing.
    [[nodiscard]] CompanyTally tally(std::optional<std::size_t> only_job = {}) const;
    /// The longest that a block of any thread with a rate lasts; 0 without one.
    [[nodiscard]] Seconds period() const;
    /// Throws the first failure, if there is one yet.
    void check();
    /// What storage has delivered to its threads, by the kernel's count.
    [[nodiscard]] Bytes from_storage() const;
    /// Waits for the calls in flight, and throws the first failure.
    void stop();
    /// Of one job's calls, after `stop`.
    [[nodiscard]] StoredLatencies latencies(std::size_t job) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fsshare
