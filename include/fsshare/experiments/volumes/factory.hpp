#pragma once

#include "fsshare/experiments/volumes/new_file_system.hpp"

namespace fsshare::volumes {

/// The new file systems that one scenario asks for in one place.
class Factory {
public:
    /// All that name no size get the same, so that no two arms differ in it unasked. It is `wanted`, or a
    /// multiple if their mkfs_options need that. `below` must outlive this.
    Factory(const Scenario& scenario, const Place& below, Bytes wanted);

    /// With its size; nothing for a workload on the directory's own file system.
    [[nodiscard]] std::optional<VolumePlan> plan_of(const Workload& workload) const;

    /// Aged and filled, each time with the same other files.
    [[nodiscard]] std::shared_ptr<NewFileSystem> make(
        const VolumePlan& plan, const std::function<void(const std::string&)>& on_long_step) const;

private:
    const Place& below_;
    Seed seed_;
    Bytes automatic_size_;
};

}  // namespace fsshare::volumes
