#include "experiment.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <bit>

#include "cold_paths.hpp"
#include "command_runner.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/volumes/factory.hpp"
#include "fsshare/os/limits.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

/// Nobody knows what a command will need, and ageing takes the longer the larger it is.
Bytes volume_size_for(const Place& place) {
    const Bytes half = room_in(place.directory()).bytes.value_or(Bytes::max()) / 2;
    return std::clamp(Bytes{std::bit_floor(half.count)}, 512_MiB, 2_GiB);
}

class CommandsExperiment final : public Experiment {
public:
    CommandsExperiment(const Place& place, const Scenario& scenario)
        : place_(place),
          shared_{.experiment = *this,
                  .counters = scenario.counters,
                  .search_time = scenario.time_limit.value_or(Seconds(600)) * 0.4 /
                                 static_cast<double>(scenario.executions)},
          looks_for_a_cache_(scenario.disk_cache != Bytes{0}),
          volumes_(scenario, place, volume_size_for(place)) {}

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view /*measured*/) const override {
        return commands::work_of(workload);
    }
    [[nodiscard]] Cost setup_cost(const Workload& workload) const override {
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        return {.space = volume ? volume->size : Bytes{0}};
    }
    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        if (texts_at(workload, "cold").empty()) return {};
        return {.cold = Cold::other_data,
                .pushes = starts_together(workload) ? 1 : texts_at(workload, "commands").size()};
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view measured) const override {
        if (auto reason = contradiction_in(workload, measured)) return reason;
        if (const std::optional<VolumePlan> volume = volumes_.plan_of(workload)) {
            if (auto reason = obstacle_to(*volume)) return reason;
        }
        if (const std::string shell = shell_of(workload);
            shell.starts_with('/') ? ::access(shell.c_str(), X_OK) != 0 : !is_in_path(shell))
            return fmt::format("the shell {} cannot be found or run", in_quotes(shell));
        const auto& remedy = workload.get<std::string>("remedy");
        Texts programs = texts_at(workload, "needs");
        if (const Texts prefix = prefix_for(remedy); !prefix.empty()) programs.push_back(prefix.front());
        for (const std::string& program : programs) {
            if (!is_in_path(program)) return fmt::format("{} is not in PATH; install it", program);
        }
        if (remedy != remedy::bandwidth_limit) return std::nullopt;
        if (!tried_a_limit_) obstacle_to_limit_ = try_a_limit();
        tried_a_limit_ = true;
        return obstacle_to_limit_;
    }

    void check_room(const Workload& workload) const override {
        const std::size_t count = texts_at(workload, "commands").size() + texts_at(workload, "beside").size();
        require_open_files(count, counted(count, "command"), "commands");
        if (const Bytes needed = setup_cost(workload).space,
            free = room_in(place_.directory()).bytes.value_or(needed);
            free < needed) {
            throw InputError(
                fmt::format("{} has {} free, but the image for a new file system needs {}; use a smaller "
                            "volume_size, or another --dir",
                            place_.directory().name(), rounded_size(free), rounded_size(needed)));
        }
        if (has_new_folder(workload)) blaming_input([this] { place_.directory().check_writable(); });
        if (std::ranges::count(texts_at(workload, "cold"), "") > 0)
            throw InputError("cold: a path is empty; put $DIR in single quotes");
        for (const char* key : {"prepare", "setup", "server"}) {
            if (!texts_at(workload, key).empty() || has_new_folder(workload)) return;
        }
        for (const std::string& path : texts_at(workload, "cold")) {
            if (!real_path(path))
                throw InputError(fmt::format("cold: cannot find {}: {}", in_quotes(path), error_text(errno)));
        }
    }

    std::vector<Note> begin(const std::vector<const Workload*>& setups,
                            const std::vector<const Workload*>& actions) override {
        clear_abandoned_cgroups();
        for (const Workload* workload : actions) shared_.actions.push_back(*workload);
        for (const Workload* workload : setups) {
            if (!texts_at(*workload, "setup").empty()) static_cast<void>(choose_naming(place_.directory()));
        }
        for (const Workload* workload : actions) {
            for (const std::string& path : texts_at(*workload, "cold")) {
                if (!looks_for_a_cache_ || (has_new_folder(*workload) && !path.starts_with('/')) ||
                    !is_on_another_disk(path, place_))
                    continue;
                return {
                    {.code = "disk_cache_unchecked"_code,
                     .message = fmt::format(
                         "{} is on another disk than {}, so its reads may come from that disk's own cache.",
                         path, place_.directory().name())}};
            }
        }
        return {};
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed /*seed*/) override {
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        if (!volume) return std::make_unique<CommandRunner>(place_, nullptr, workload, shared_);
        const std::shared_ptr<volumes::NewFileSystem> ground = volumes_.make(*volume, on_long_step);
        return volumes::fixture_on(
            ground, std::make_unique<CommandRunner>(ground->place(), &ground->volume(), workload, shared_));
    }

private:
    [[nodiscard]] std::optional<std::string> try_a_limit() const {
        const Host& host = place_.host();
        if (!host.device) {
            return fmt::format(
                "a bandwidth limit needs a block device, and {} is on none; name the disk with --dir",
                host.directory);
        }
        try {
            const BandwidthLimit limit(*host.device, 1_MiB);
            return std::nullopt;
        } catch (const std::runtime_error& error) {
            return fmt::format("a bandwidth limit cannot be applied here: {}", error.what());
        }
    }

    const Place& place_;
    Shared shared_;
    bool looks_for_a_cache_;
    volumes::Factory volumes_;
    mutable bool tried_a_limit_ = false;
    mutable std::optional<std::string> obstacle_to_limit_;
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place) {
    return std::make_unique<CommandsExperiment>(place, scenario);
}

}  // namespace fsshare::commands
