#pragma once

#include <memory>
#include <optional>
#include <span>

#include "fsshare/io/transfer.hpp"

namespace fsshare {

/// Threads that all stream in one direction, each through a file of its own.
struct CompanyJob {
    std::span<const File> files;
    /// Of one file, in order.
    Pattern pattern;
    Method method = {};
};

/// What a company has done since its start.
struct CompanyTally {
    /// By calls that have returned, and whose flush has.
    Bytes moved;
    /// What the rate had asked for one block earlier, so that a block in flight is not held against it.
    Bytes due;
    /// By the writers' calls, including those in flight.
    Bytes written;
    /// How often the writers waited for stable storage.
    std::uint64_t flushes = 0;
};

/// Background readers and writers. At the end of its file, a writer flushes and empties it, a reader evicts
/// it, and each begins again.
class Company {
public:
    /// The threads wait for `start`. `rate` is for each, in bytes a second; `seed` decides the data, and when
    /// each thread's blocks are due.
    Company(const CompanyJob& writers, const CompanyJob& readers, std::optional<Bytes> rate, Seed seed);
    Company(const Company&) = delete;
    Company& operator=(const Company&) = delete;
    ~Company();

    void start();
    /// Quick enough to stand inside a timing.
    [[nodiscard]] CompanyTally tally() const;
    /// What storage has delivered to its threads, by the kernel's count.
    [[nodiscard]] Bytes from_storage() const;
    /// Waits for the calls in flight, and throws the first failure.
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fsshare
