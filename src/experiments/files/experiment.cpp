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

namespace fsshare::files {
namespace {

Bytes prefetch_part_on(const Host& host) {
    const Bytes readahead = host.device ? host.device->readahead.value_or(Bytes{0}) : Bytes{0};
    return readahead > Bytes{0} ? readahead : 64_KiB;
}

class FilesExperiment final : public Experiment {
public:
    FilesExperiment(const File& directory, const Host& host, const std::vector<std::string>& counters)
        : target_{.directory = directory,
                  .monitor = DeviceMonitor(host.device),
                  .type = host.mount ? host.mount->type : "this file system",
                  .prefetch_part = prefetch_part_on(host),
                  .in_memory = host.mount && host.mount->in_memory,
                  .may_drop_caches = may_drop_caches(),
                  .counters = counters} {}

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view measured) const override {
        return files::work_of(workload, measured);
    }

    [[nodiscard]] Cost setup_cost(const Workload& workload) const override {
        const WritePhase phase = write_phase(workload);
        return {.written = phase.pattern.file_size * phase.pattern.files,
                .space = space_needed(target_, phase)};
    }

    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        const Pattern pattern = read_phase(workload).pattern;
        return {.read = pattern.file_size * pattern.files};
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view measured) const override {
        if (auto reason = contradiction_in(workload, measured)) return reason;
        if (auto reason = abilities_.obstacle_to(write_phase(workload))) return reason;
        return measured == measure::read ? abilities_.obstacle_to(read_phase(workload)) : std::nullopt;
    }

    void check_room(const Workload& workload) const override { files::check_room(target_, workload); }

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
            return std::make_unique<FileSet>(target_, write_phase(workload), seed);
        } catch (const SystemError&) {
            // Creating a file in a removed directory fails as if it were not permitted.
            if (target_.directory.status().st_nlink > 0) throw;
            throw SystemError(ENOENT, target_.directory.name() + " was removed during the run");
        }
    }

private:
    Target target_;
    mutable Abilities abilities_{target_};
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place) {
    return std::make_unique<FilesExperiment>(place.directory(), place.host(), scenario.counters);
}

}  // namespace fsshare::files
