#pragma once

#include <memory>

#include "fsshare/base/note.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/experiments/cpu_cache/memory.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare::cpu_cache {

/// The work that is timed. An invocation runs each of its parts once, and trashing may come between them.
class Task {
public:
    Task() = default;
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task() = default;

    /// Untimed, before each invocation and its trashing.
    virtual void prepare() {}
    virtual void run(std::size_t part) = 0;

    [[nodiscard]] virtual std::size_t parts() const { return 1; }
    /// What the time of an invocation is divided by: a chain's steps, so that chains of any length compare.
    [[nodiscard]] virtual double units() const { return 1; }
    /// Null if it has none.
    [[nodiscard]] virtual const Memory* memory() const { return nullptr; }
};

constexpr Bytes lzw_part = 8_KiB;

/// The keys that bear on this workload's task.
[[nodiscard]] Fields task_keys(const Workload& workload);
[[nodiscard]] Bytes memory_of_task(const Workload& workload);
[[nodiscard]] std::optional<std::string> obstacle_to_task(const Workload& workload, std::uint64_t colours);
/// Of LZW's text.
[[nodiscard]] Bytes text_length(const Workload& workload);
/// Says which bytes LZW takes from its file, if it has one. Throws SystemError.
[[nodiscard]] std::optional<Note> describe_input(const Workload& workload);
/// Why no chain of jumps of that size can be run here, if none can.
[[nodiscard]] std::optional<std::string> obstacle_to_code(Bytes size);

[[nodiscard]] std::unique_ptr<Task> make_task(const Workload& workload, std::uint64_t colours, Seed seed);

}  // namespace fsshare::cpu_cache
