#include "experiment.hpp"

#include <fmt/format.h>

#include "cold_paths.hpp"
#include "command_runner.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/limits.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

class CommandsExperiment final : public Experiment {
public:
    CommandsExperiment(const Place& place, const Scenario& scenario)
        : place_(place), counters_(scenario.counters), looks_for_a_cache_(scenario.disk_cache != Bytes{0}) {}

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view /*measured*/) const override {
        return commands::work_of(workload);
    }
    [[nodiscard]] Cost setup_cost(const Workload& /*workload*/) const override { return {}; }
    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        if (texts_at(workload, "cold").empty()) return {};
        return {.cold = Cold::other_data,
                .pushes = starts_together(workload) ? 1 : texts_at(workload, "commands").size()};
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view measured) const override {
        if (auto reason = contradiction_in(workload, measured)) return reason;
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
        if (!texts_at(workload, "prepare").empty() || !texts_at(workload, "setup").empty()) return;
        for (const std::string& path : texts_at(workload, "cold")) {
            if (!real_path(path))
                throw InputError(fmt::format("cold: cannot find {}: {}", in_quotes(path), error_text(errno)));
        }
    }

    std::vector<Note> begin(const std::vector<const Workload*>& setups,
                            const std::vector<const Workload*>& actions) override {
        for (const Workload* workload : setups) {
            if (!texts_at(*workload, "setup").empty()) static_cast<void>(choose_naming(place_.directory()));
        }
        for (const Workload* workload : actions) {
            for (const std::string& path : texts_at(*workload, "cold")) {
                if (!looks_for_a_cache_ || !is_on_another_disk(path, place_)) continue;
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
        return std::make_unique<CommandRunner>(place_, counters_, workload, *cold_start);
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
    Texts counters_;
    bool looks_for_a_cache_;
    mutable bool tried_a_limit_ = false;
    mutable std::optional<std::string> obstacle_to_limit_;
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place) {
    return std::make_unique<CommandsExperiment>(place, scenario);
}

}  // namespace fsshare::commands
