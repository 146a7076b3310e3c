#pragma once

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "fsshare/experiments/files/abilities.hpp"
#include "fsshare/experiments/volumes/factory.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/volume/free_space.hpp"

namespace fsshare::files {

/// A new file system as the target of test files.
struct VolumeTarget {
    /// `outer` is the target at `below`.
    VolumeTarget(const Place& below, const Target& outer, const VolumePlan& plan);

    volumes::NewFileSystem ground;
    Target target;
};

/// Makes the new file systems of one scenario in one directory.
class VolumeMaker {
public:
    VolumeMaker(const Target& outer, const Place& place, const Scenario& scenario);

    /// The values of `file_system` in the scenario.
    [[nodiscard]] const std::set<std::string>& types() const { return types_; }

    /// With its size; nothing for a workload on the directory's own file system.
    [[nodiscard]] std::optional<VolumePlan> plan_of(const Workload& workload) const {
        return volumes_.plan_of(workload);
    }

    /// Tries each sort of file system once, so that what mkfs or the kernel refuses is known before the run.
    [[nodiscard]] std::optional<std::string> obstacle_to(const VolumePlan& plan, const Workload& workload,
                                                         std::string_view measured);

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(
        const VolumePlan& plan, const Workload& workload, Seed seed,
        const std::function<void(const std::string&)>& on_long_step) const;

private:
    /// What was found out on an empty file system.
    struct Findings {
        Abilities abilities;
        std::optional<std::string> obstacle = {};
        Fullness fullness = {};
        Room room = {};
    };

    [[nodiscard]] std::unique_ptr<VolumeTarget> make(const VolumePlan& plan) const;
    Findings& findings_for(const VolumePlan& plan);

    const Target& outer_;
    const Place& place_;
    Seed seed_;
    volumes::Factory volumes_;
    std::set<std::string> types_;
    std::map<std::tuple<std::string, Bytes, std::string, std::string>, Findings> findings_;
    /// It exists only while a question is answered.
    std::unique_ptr<VolumeTarget> specimen_;
};

}  // namespace fsshare::files
