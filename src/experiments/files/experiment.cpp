#include "fsshare/experiments/files/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <sys/stat.h>
#include "abilities.hpp"
#include "direct_io.hpp"
#include "file_set.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/page_cache.hpp"
#include "volume_maker.hpp"

namespace fsshare::files {
namespace {

class FilesExperiment final : public Experiment {
public:
    FilesExperiment(const File& directory, const Host& host, const Scenario& scenario)
        : target_{.directory = directory,
                  .monitor = DeviceMonitor(host.device),
                  .type = host.mount ? host.mount->type : "this file system",
                  .prefetch_part = prefetch_part_of(host.device),
                  .in_memory = host.mount && host.mount->in_memory,
                  .may_drop_caches = may_drop_caches(),
                  .counters = scenario.counters},
          volumes_(target_, host, scenario) {}

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view measured) const override {
        Work work = files::work_of(workload, measured);
        // Findings rank the file systems across cells, which is fair only if they were measured in turns.
        work.shares_rounds = volumes_.types().size() > 1 || !volumes_.types().contains("host");
        return work;
    }

    [[nodiscard]] std::string label_on(const Host& host) const override {
        const std::set<std::string>& types = volumes_.types();
        if (types.size() > 1 || types.contains("host")) return default_label(host);
        return (host.device ? host.device->name + "-new-" : "new-") + *types.begin();
    }

    [[nodiscard]] Cost setup_cost(const Workload& workload) const override {
        const Pattern pattern = write_phase(workload).pattern;
        Cost cost = room_for(workload);
        cost.written = pattern.file_size * pattern.files;
        return cost;
    }

    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        const Pattern pattern = read_phase(workload).pattern;
        Cost cost = room_for(workload);
        cost.read = pattern.file_size * pattern.files;
        return cost;
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view measured) const override {
        if (auto reason = contradiction_in(workload, measured)) return reason;
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        return volume ? volumes_.obstacle_to(*volume, workload, measured)
                      : abilities_.obstacle_to(workload, measured);
    }

    void check_room(const Workload& workload) const override {
        check_process_limits(target_, workload);
        if (const std::optional<VolumePlan> volume = volumes_.plan_of(workload)) {
            check_room_for_image(target_, volume->size);
        } else {
            files::check_room(target_, workload);
        }
    }

    std::vector<Note> begin(const std::vector<const Workload*>& setups,
                            const std::vector<const Workload*>& actions) override {
        std::vector<Note> notes;
        if (const std::size_t cleared = clear_abandoned_folders(target_.directory); cleared > 0) {
            target_.directory.sync_file_system();
            notes.push_back({.code = "cleared",
                             .message = fmt::format("Removed the test files that {} had left behind.",
                                                    counted(cleared, "killed run"))});
        }
        target_.naming = choose_naming(target_.directory);
        const auto writes_directly = [](const Workload* workload) {
            return (write_phase(*workload).creation.open_flags & O_DIRECT) != 0;
        };
        target_.buffers_direct_writes =
            std::ranges::any_of(setups, writes_directly) && buffers_direct_writes(target_);
        const auto tiny = [](const Workload* workload) { return workload->get<Bytes>("file_size") < 4_KiB; };
        if (std::ranges::any_of(setups, tiny)) {
            notes.push_back(
                {.code = "tiny_files",
                 .message =
                     "file_size is below 4 KiB. A size without a unit is in bytes; did you mean MiB?"});
        }
        const auto ages_in_vain = [](const Workload* workload) {
            return workload->number("age") > 0.0 && workload->number("fill") == 0.0;
        };
        if (std::ranges::any_of(setups, ages_in_vain)) {
            notes.push_back({.code = "age_without_fill",
                             .message = "With age and no fill, all other files are removed again, which "
                                        "leaves the free space as good as new. Add a fill, such as 85%."});
        }
        const auto verifies = [](const Workload* workload) { return workload->get<bool>("verify"); };
        if (std::ranges::any_of(setups, verifies) && std::ranges::none_of(actions, verifies)) {
            notes.push_back(
                {.code = "not_verified",
                 .message = "verify checks what is read, and no table reads with it; nothing is checked."});
        }
        const auto drops = [](const Workload* workload) {
            return read_phase(*workload).cache == Cache::drop;
        };
        if (!target_.may_drop_caches && std::ranges::any_of(actions, drops)) {
            notes.push_back({.code = "drop_denied",
                             .message =
                                 "cache = \"drop\" needs root and a writable /proc/sys, so only the test "
                                 "files are evicted. Their data is cold, but their metadata stays cached."});
        }
        return notes;
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed seed) override {
        try {
            if (const std::optional<VolumePlan> volume = volumes_.plan_of(workload))
                return volumes_.new_fixture(*volume, workload, seed, on_long_step);
            return std::make_unique<FileSet>(target_, workload, seed);
        } catch (const SystemError&) {
            // Creating a file in a removed directory fails as if it were not permitted.
            if (target_.directory.status().st_nlink > 0) throw;
            throw SystemError(ENOENT, target_.directory.name() + " was removed during the run");
        }
    }

private:
    [[nodiscard]] Cost room_for(const Workload& workload) const {
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        return {.space = volume ? volume->size : space_needed(workload, room_in(target_.directory).block),
                .open_files = open_files_needed(workload)};
    }

    Target target_;
    mutable Abilities abilities_{[this]() -> const Target& { return target_; }};
    mutable VolumeMaker volumes_;
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place) {
    return std::make_unique<FilesExperiment>(place.directory(), place.host(), scenario);
}

}  // namespace fsshare::files
