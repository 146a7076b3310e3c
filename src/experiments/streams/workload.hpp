#pragma once

#include "fsshare/scenario/key.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare::streams {

namespace work {
constexpr const char* read = "read";
constexpr const char* read_small = "read_small";
constexpr const char* write = "write";
constexpr const char* sustained = "sustained";
}  // namespace work

/// Every trial gives one measurement, of this name.
constexpr const char* the_measure = "streams";

namespace reading {
constexpr const char* throughput = "bytes_per_second";
constexpr const char* files_per_second = "files_per_second";
/// What all threads read by their calls, and what storage delivered for that.
constexpr const char* consumed = "consumed_bytes";
constexpr const char* storage = "storage_bytes";
/// What the whole disk moved meanwhile, and what all threads wrote, with how many flushes.
constexpr const char* disk_read = "disk_read";
constexpr const char* disk_written = "disk_written";
constexpr const char* own_written = "own_written";
constexpr const char* flushes = "flushes";
}  // namespace reading

[[nodiscard]] const Schema& schema();

/// The keys of one arm, as numbers.
struct Load {
    explicit Load(const Workload& workload);

    [[nodiscard]] bool writes() const { return work == work::write || work == work::sustained; }
    [[nodiscard]] std::size_t threads() const {
        return streams + background_readers + background_writers + scattered_writers;
    }
    /// Of large files.
    [[nodiscard]] bool has_readers() const {
        return work == work::read || (background_readers > 0 && work != work::sustained);
    }

    std::string work;
    std::size_t streams;
    std::optional<Bytes> rate;
    Bytes call;
    Bytes block;
    std::size_t background_readers;
    std::size_t background_writers;
    std::optional<Bytes> background_rate;
    std::size_t scattered_writers;
    /// The user's own, to be read in place of test files.
    std::optional<std::string> files;
};

/// Why these keys cannot go together on any machine, if they cannot.
[[nodiscard]] std::optional<std::string> contradiction_in(const Workload& workload);

/// Says what each table compares, and which course the scenario takes. Throws InputError.
void complete(Scenario& scenario);

}  // namespace fsshare::streams
