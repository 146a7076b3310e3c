#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "fsshare/experiments/files/target.hpp"
#include "fsshare/experiments/files/workload.hpp"

namespace fsshare::files {

/// Finds out what this kernel and file system can do by trying it, on a scratch file, once and only if asked.
class Abilities {
public:
    /// `target` is called only when something has to be tried, as it may have to make a file system.
    explicit Abilities(std::function<const Target&()> target) : target_(std::move(target)) {}

    /// Why the workload cannot run here, if it cannot. Throws InputError if no file can be made at all.
    [[nodiscard]] std::optional<std::string> obstacle_to(const Workload& workload, std::string_view measured);
    [[nodiscard]] bool can_preallocate();

private:
    using Obstacle = std::optional<std::string>;

    Obstacle obstacle_to(const WritePhase& phase);
    Obstacle obstacle_to(const ReadPhase& phase);
    Obstacle remembered(const std::string& question, const std::function<Obstacle()>& find_out);
    Obstacle obstacle_to_calls(const Pattern& pattern, const Method& method, int open_flags,
                               Direction direction);
    Obstacle try_direct(Direction direction);
    Obstacle try_preallocation();
    Obstacle try_extent_hint(Bytes hint);
    [[nodiscard]] ScratchFiles scratch_file(int open_flags = 0) const;

    std::function<const Target&()> target_;
    std::map<std::string, Obstacle> answers_;
    /// Known once `try_direct` has succeeded.
    Bytes direct_alignment_{1};
};

}  // namespace fsshare::files
