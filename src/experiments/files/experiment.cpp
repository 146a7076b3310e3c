#include "fsshare/experiments/files/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <sys/stat.h>
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/files/abilities.hpp"
#include "fsshare/experiments/files/direct_io.hpp"
#include "fsshare/experiments/files/file_set.hpp"
#include "fsshare/experiments/files/workload_notes.hpp"
#include "volume_maker.hpp"

namespace fsshare::files {
namespace {

constexpr std::uint64_t descriptors_of_a_volume = 4;

class FilesExperiment final : public Experiment {
public:
    FilesExperiment(const Place& place, const Scenario& scenario)
        : target_(target_in(place.directory(), place.host(), scenario.counters)),
          volumes_(target_, place, scenario) {}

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
        if (read_phase(workload).cache != Cache::warm) cost.cold = Cold::set;
        return cost;
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view measured) const override {
        if (auto reason = contradiction_in(workload, measured)) return reason;
        if (clients_plan(workload).count > 1 || workload.get<std::string>("start") != "together" ||
            workload.get<std::string>("shared_file") != "none")
            return "clients, start and shared_file need several processes; use `mpirun -n N fsshare-mpi run`";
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
            notes.push_back({.code = "cleared"_code,
                             .message = fmt::format("Removed the test files that {} had left behind.",
                                                    counted(cleared, "killed run"))});
        }
        if (!target_.directory.entries(folder_of_clients).empty()) {
            notes.push_back({.code = "clients_folder"_code,
                             .message = fmt::format("{} is there, so fsshare-mpi is running on another host, "
                                                    "or was killed. Its next run clears a dead one's files.",
                                                    target_.directory.path_of(folder_of_clients))});
        }
        target_.naming = choose_naming(target_.directory);
        const auto writes_directly = [](const Workload* workload) {
            return (write_phase(*workload).creation.open_flags & O_DIRECT) != 0;
        };
        target_.buffers_direct_writes =
            std::ranges::any_of(setups, writes_directly) && buffers_direct_writes(target_);
        std::ranges::move(notes_about(setups, actions, target_), std::back_inserter(notes));
        return notes;
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed seed) override {
        target_.cold_start = cold_start.get();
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

    [[nodiscard]] std::optional<Bytes> free_space() const override { return files::free_space(target_); }

private:
    [[nodiscard]] Cost room_for(const Workload& workload) const {
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        const bool has_readers = company_plan(workload).readers.pattern.files > 0;
        return {.space = volume ? volume->size : space_needed(workload, room_in(target_.directory).block),
                .open_files = open_files_needed(workload) + (volume ? descriptors_of_a_volume : 0),
                .cold = has_readers ? Cold::other_data : Cold::nothing,
                .pushes = has_readers ? 2U : 0U};
    }

    Target target_;
    mutable Abilities abilities_{[this]() -> const Target& { return target_; }};
    mutable VolumeMaker volumes_;
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place) {
    return std::make_unique<FilesExperiment>(place, scenario);
}

}  // namespace fsshare::files
