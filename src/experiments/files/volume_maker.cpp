#include "volume_maker.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/direct_io.hpp"
#include "fsshare/experiments/files/file_set.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/volume/ageing.hpp"

namespace fsshare::files {
namespace {

/// It leaves a file system room for its journal and its records, and for choosing where the files go.
Bytes automatic_size_for(const Scenario& scenario) {
    double size = (512_MiB).real();
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            for (const Workload* arm : {&cell.baseline, &cell.variant}) {
                const std::optional<VolumePlan> plan = volumes::plan_in(*arm);
                if (!plan || plan->size > Bytes{0}) continue;
                const double free = space_needed(*arm, 4_KiB).real() * 1.25 + (64_MiB).real();
                // mke2fs makes an inode for every 16 KiB.
                const double for_inodes = (20_KiB * open_files_needed(*arm)).real();
                size = std::max({size, free / (1 - plan->fill) + (256_MiB).real(), for_inodes});
            }
        }
    }
    return round_up({static_cast<std::uint64_t>(std::min(size, 0x1p62))}, 64_MiB);
}

}  // namespace

VolumeTarget::VolumeTarget(const Place& below, const Target& outer, const VolumePlan& plan)
    : ground(below, plan),
      target(target_in(ground.place().directory(), ground.place().host(), outer.counters)) {
    target.monitor = ground.place().monitor();
    target.image_home = &outer.directory;
    target.naming = choose_naming(target.directory);
    target.cold_start = outer.cold_start;
    target.stirred = outer.stirred;
}

VolumeMaker::VolumeMaker(const Target& outer, const Place& place, const Scenario& scenario)
    : outer_(outer),
      place_(place),
      seed_(scenario.seed),
      volumes_(scenario, place, automatic_size_for(scenario)) {
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            types_.insert({cell.baseline.get<std::string>("file_system"),
                           cell.variant.get<std::string>("file_system")});
        }
    }
}

std::unique_ptr<VolumeTarget> VolumeMaker::make(const VolumePlan& plan) const {
    // Commits the removal of the last image, so that every image finds the same free space.
    outer_.sync();
    wait_for_space_of_image(outer_, plan.size);
    return std::make_unique<VolumeTarget>(place_, outer_, plan);
}

VolumeMaker::Findings& VolumeMaker::findings_for(const VolumePlan& plan) {
    const auto specimen = [this, plan]() -> const Target& {
        if (!specimen_) specimen_ = make(plan);
        return specimen_->target;
    };
    const auto [entry, is_new] = findings_.try_emplace(
        {plan.type, plan.size, plan.mkfs_options, plan.mount_options}, Findings{Abilities(specimen)});
    Findings& findings = entry->second;
    if (!is_new) return findings;
    try {
        findings.fullness = fullness_of(specimen().directory);
        findings.room = room_in(specimen().directory);
    } catch (const std::runtime_error& error) {
        findings.obstacle = error.what();
    }
    return findings;
}

std::optional<std::string> VolumeMaker::obstacle_to(const VolumePlan& plan, const Workload& workload,
                                                    std::string_view measured) {
    if (auto reason = fsshare::obstacle_to(plan)) return reason;
    try {
        check_room_for_image(outer_, plan.size);
    } catch (const InputError&) {
        return std::nullopt;  // that refuses the whole run, in its place
    }
    Findings& findings = findings_for(plan);
    std::optional<std::string> reason = findings.obstacle;
    if (!reason) reason = findings.abilities.obstacle_to(workload, measured);
    if (!reason && plan.has_other_files() && !findings.abilities.can_preallocate())
        reason = plan.type + " cannot allocate space without writing it, which age and fill need";
    if (specimen_) {
        specimen_.reset();
        outer_.sync();
    }
    if (reason) return reason;

    const Fullness& empty = findings.fullness;
    const Bytes free =
        std::min(empty.available, {static_cast<std::uint64_t>(empty.capacity().real() * (1 - plan.fill))});
    const Bytes needed = space_needed(workload, findings.room.block);
    if (free < needed) {
        return fmt::format(
            "{} with a volume_size of {}{} has {} free, but the files need {}; raise volume_size", plan.type,
            exact_size(plan.size), plan.fill > 0 ? " and a fill of " + format_percent(plan.fill) : "",
            rounded_size(free), rounded_size(needed));
    }
    if (const std::uint64_t files = open_files_needed(workload) + inodes_for_other_files(plan);
        findings.room.files.value_or(files) < files) {
        return fmt::format(
            "{} with a volume_size of {} has only {}, and about {} are needed; raise volume_size, or ask "
            "mkfs for more",
            plan.type, exact_size(plan.size), counted(findings.room.files.value_or(0), "inode"), files);
    }
    return std::nullopt;
}

std::unique_ptr<Fixture> VolumeMaker::new_fixture(
    const VolumePlan& plan, const Workload& workload, Seed seed,
    const std::function<void(const std::string&)>& on_long_step) const {
    const std::shared_ptr<VolumeTarget> made = make(plan);
    if ((write_phase(workload).creation.open_flags & O_DIRECT) != 0)
        made->target.buffers_direct_writes = buffers_direct_writes(made->target);
    // With the scenario's seed, every round gets the same other files.
    made->ground.age_and_fill(seed_, on_long_step);
    return volumes::fixture_on({made, &made->ground},
                               std::make_unique<FileSet>(made->target, workload, seed));
}

}  // namespace fsshare::files
