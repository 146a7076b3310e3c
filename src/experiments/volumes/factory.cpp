#include "fsshare/experiments/volumes/factory.hpp"

#include <set>

#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare::volumes {
namespace {

bool can_be_made(const Place& below, const VolumePlan& plan) {
    try {
        static_cast<void>(ImageVolume(below.directory(), plan));
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

/// That of the plan, if no larger one helps.
Bytes least_size_for(VolumePlan plan, const Place& below) {
    constexpr std::uint64_t most_growth = 32;
    const Bytes wanted = plan.size;
    const Bytes most = std::min(wanted * most_growth, room_in(below.directory()).bytes.value_or(wanted));
    for (; plan.size <= most; plan.size = plan.size * 2) {
        if (can_be_made(below, plan)) return plan.size;
    }
    return wanted;
}

Bytes size_that_suits(const Scenario& scenario, const Place& below, Bytes wanted) {
    std::set<std::pair<std::string, std::string>> tried;
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            for (const Workload* arm : {&cell.baseline, &cell.variant}) {
                std::optional<VolumePlan> plan = plan_in(*arm);
                if (!plan || plan->size > Bytes{0} || plan->mkfs_options.empty() || obstacle_to(*plan) ||
                    !tried.emplace(plan->type, plan->mkfs_options).second)
                    continue;
                plan->size = wanted;
                wanted = least_size_for(*plan, below);
            }
        }
    }
    return wanted;
}

}  // namespace

Factory::Factory(const Scenario& scenario, const Place& below, Bytes wanted)
    : below_(below), seed_(scenario.seed), automatic_size_(size_that_suits(scenario, below, wanted)) {}

std::optional<VolumePlan> Factory::plan_of(const Workload& workload) const {
    std::optional<VolumePlan> plan = plan_in(workload);
    if (plan && plan->size == Bytes{0}) plan->size = automatic_size_;
    return plan;
}

std::shared_ptr<NewFileSystem> Factory::make(
    const VolumePlan& plan, const std::function<void(const std::string&)>& on_long_step) const {
    // Commits the removal of the last image, so that every image finds the same free space.
    wait_for_room(below_.directory(), plan.size);
    auto made = std::make_shared<NewFileSystem>(below_, plan);
    made->age_and_fill(seed_, on_long_step);
    return made;
}

}  // namespace fsshare::volumes
