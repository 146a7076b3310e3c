#include "experiment.hpp"

#include <fmt/format.h>

#include <unistd.h>
#include <algorithm>
#include <bit>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/volumes/factory.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/result/counts.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "own_files.hpp"
#include "sustained.hpp"

namespace fsshare::streams {
namespace {

// docs/how-many.md states these.
constexpr Bytes least_room = 128_MiB;
constexpr Bytes most_room_for_a_search = 8_GiB;
constexpr std::size_t trials_of_a_search = 28;

Bytes free_space_at(const Place& place) {
    const Bytes free = room_in(place.directory()).bytes.value_or(most_room_for_a_search * 2);
    const auto& mount = place.host().mount;
    return mount && mount->in_memory ? std::min(free, available_memory().value_or(free)) : free;
}

class StreamsExperiment final : public Experiment {
public:
    StreamsExperiment(const Place& place, const Scenario& scenario)
        : place_(place),
          stall_(scenario.stall),
          time_limit_(scenario.time_limit),
          most_room_(std::min(scenario.course == Course::timeline ? Bytes::max() : most_room_for_a_search,
                              std::max(least_room, scenario.write_limit.value_or(Bytes::max()) /
                                                       (scenario.course == Course::timeline ? 1 : 2)))),
          volumes_(scenario, place,
                   std::clamp(Bytes{std::bit_floor(free_space_at(place).count / 2)}, 512_MiB, 4_GiB)) {
        const Load load(scenario.tables.front().cells.front().variant);
        if (!load.files) return;
        // Where the blocks of a file are counted elsewhere, they may be given as none.
        FoundFiles found =
            files_under(*load.files, fetcher_on(place.host()) != Fetcher::daemon, Seed(scenario.seed));
        if (found.large.empty() && found.small.empty())
            throw InputError(fmt::format("{} has no files that can be read", *load.files));
        const std::size_t searches =
            std::max<std::size_t>(1, ladders_of(scenario).size() / scenario.tables.size());
        const std::size_t trials =
            trials_of_a_search * searches * static_cast<std::size_t>(scenario.executions);
        const auto& device = place.host().device;
        const Bytes readahead = device ? device->readahead.value_or(4_MiB) : 4_MiB;
        large_.emplace(std::move(found.large), false, trials, readahead * 2);
        small_.emplace(std::move(found.small), true, trials, Bytes{0});
    }

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view /*measured*/) const override {
        return {.setup = identity_of(schema().keys, Shapes::setup, workload),
                .action = identity_of(schema().keys, Shapes::action, workload)};
    }

    [[nodiscard]] Cost setup_cost(const Workload& workload) const override {
        if (Load(workload).files) return {};
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        return {.space = volume ? volume->size : room_at(place_)};
    }

    [[nodiscard]] Cost action_cost(const Workload& workload) const override {
        const Load load(workload);
        // Looking for a cache in the disk would write.
        const bool reads_test_files = !load.files && (load.has_readers() || load.work == work::read_small);
        return {.open_files = load.threads() * 2,
                .cold = reads_test_files ? Cold::other_data : Cold::nothing};
    }

    [[nodiscard]] std::optional<std::string> obstacle(const Workload& workload,
                                                      std::string_view /*measured*/) const override {
        if (auto reason = contradiction_in(workload)) return reason;
        if (const std::optional<VolumePlan> volume = volumes_.plan_of(workload)) return obstacle_to(*volume);
        const Load load(workload);
        const std::optional<OwnFiles>& own = load.work == work::read_small ? small_ : large_;
        if (load.files.has_value() != own.has_value()) return "path must be the same in all arms";
        return own ? own->obstacle_to(load, data_for_rates(load, stall_)) : std::nullopt;
    }

    void check_room(const Workload& workload) const override {
        const Load load(workload);
        require_open_files(load.threads() * 2 + 64, counted(load.threads(), "stream"), "streams");
        if (load.files) return;
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        const Bytes needed = volume ? volume->size : least_room * 2;
        if (const Bytes free = free_space_at(place_); free < needed) {
            throw InputError(
                fmt::format("{} has {} free, but this needs {}; choose another directory, or read your own "
                            "files with `how-many --files`",
                            place_.directory().name(), rounded_size(free), rounded_size(needed)));
        }
    }

    std::vector<Note> begin(const std::vector<const Workload*>& /*setups*/,
                            const std::vector<const Workload*>& /*actions*/) override {
        if (large_) {
            // Files that were just copied there must not be written out in the midst of a trial.
            ::syncfs(place_.directory().descriptor());
            return {};
        }
        clear_abandoned_folders(place_.directory());
        static_cast<void>(choose_naming(place_.directory()));
        return {};
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed /*seed*/) override {
        const std::optional<VolumePlan> volume = volumes_.plan_of(workload);
        if (!volume) {
            // The last fixture's space must be back.
            if (!large_) wait_for_room(place_.directory(), least_room * 2);
            return fixture_at(place_, workload);
        }
        const std::shared_ptr<volumes::NewFileSystem> ground = volumes_.make(*volume, on_long_step);
        return volumes::fixture_on(ground, fixture_at(ground->place(), workload));
    }

    /// It remembers which of the user's data was read.
    [[nodiscard]] bool is_tied_to_this_process() const override { return large_.has_value(); }

private:
    /// Half of the free space stays for the disk's other users.
    [[nodiscard]] Bytes room_at(const Place& place) const {
        return std::min(free_space_at(place) / 2, most_room_);
    }

    std::unique_ptr<Fixture> fixture_at(const Place& place, const Workload& workload) {
        const Ground ground{.place = place, .experiment = *this, .stall = stall_, .room = room_at(place)};
        const Load load(workload);
        if (load.work == work::sustained)
            return make_sustained_work(ground, workload, time_limit_.value_or(Seconds{}));
        std::optional<OwnFiles>& own = load.work == work::read_small ? small_ : large_;
        return make_stream_runner(ground, workload, own ? &*own : nullptr);
    }

    const Place& place_;
    Seconds stall_;
    std::optional<Seconds> time_limit_;
    Bytes most_room_;
    volumes::Factory volumes_;
    std::optional<OwnFiles> large_;
    std::optional<OwnFiles> small_;
};

}  // namespace

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place) {
    return std::make_unique<StreamsExperiment>(place, scenario);
}

}  // namespace fsshare::streams
