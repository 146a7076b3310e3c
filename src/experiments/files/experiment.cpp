#include "fsshare/experiments/files/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "file_set.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/page_cache.hpp"

namespace fsshare::files {
namespace {

class FilesExperiment final : public Experiment {
public:
    FilesExperiment(const File& directory, const Host& host)
        : target_{.directory = directory,
                  .monitor = DeviceMonitor(host.device),
                  .in_memory = host.mount && host.mount->in_memory,
                  .may_drop_caches = may_drop_caches()} {}

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view measured) const override {
        return {.setup = identity_of(write_phase(workload)),
                .action = measured == measure::read ? identity_of(read_phase(workload)) : ""};
    }

    [[nodiscard]] Cost setup_cost(const Workload& workload) const override {
        const Pattern pattern = write_phase(workload).pattern;
        return {.written = pattern.file_size * pattern.files, .space = space_needed(target_, pattern)};
    }

    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        const Pattern pattern = read_phase(workload).pattern;
        return {.read = pattern.file_size * pattern.files};
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& /*workload*/,
                                                      std::string_view /*measured*/) const override {
        return std::nullopt;  // buffered calls work wherever files do
    }

    void check_room(const Workload& workload) const override {
        files::check_room(target_, write_phase(workload).pattern);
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
        try {
            target_.naming = choose_naming(target_.directory);
        } catch (const SystemError& error) {
            throw InputError(
                fmt::format("cannot create test files in {}: {}; choose another place with --dir",
                            target_.directory.name(), error_text(error.number())));
        }
        const auto tiny = [](const Workload* workload) { return workload->get<Bytes>("file_size") < 4_KiB; };
        if (std::ranges::any_of(setups, tiny)) {
            notes.push_back(
                {.code = "tiny_files",
                 .message =
                     "file_size is below 4 KiB. A size without a unit is in bytes; did you mean MiB?"});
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
        return std::make_unique<FileSet>(target_, write_phase(workload), seed);
    }

private:
    Target target_;
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const File& directory, const Host& host) {
    return std::make_unique<FilesExperiment>(directory, host);
}

}  // namespace fsshare::files
