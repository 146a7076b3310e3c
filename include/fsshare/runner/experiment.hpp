#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fsshare/base/note.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/result/measurement.hpp"
#include "fsshare/scenario/scenario.hpp"
#include "fsshare/storage/cold_start.hpp"

namespace fsshare {

/// The work that an arm stands for. Equal texts mean the same calls; they have no other meaning.
struct Work {
    /// What has to be built first: for files, the write.
    std::string setup;
    /// What is then done with it; empty if the building itself is measured.
    std::string action;
    /// All such setups run their rounds together, whether or not a cell compares them.
    bool shares_rounds = false;

    friend bool operator==(const Work&, const Work&) = default;
};

/// What must be out of the disk's own cache before a trial.
enum class Cold : std::uint8_t {
    nothing,
    /// What the setup built. The scheduler sees to that.
    set,
    /// Other data. The experiment sees to that, with its `cold_start`.
    other_data
};

/// What building a setup once, or running an action once, takes.
struct Cost {
    Bytes written = {};
    Bytes read = {};
    /// Held for as long as the setup lives.
    Bytes space = {};
    std::uint64_t open_files = 0;
    Cold cold = Cold::nothing;
    /// How often the experiment itself pushes all data out of that cache.
    std::uint64_t pushes = 0;

    void make_room_for(const Cost& other) {
        space = std::max(space, other.space);
        open_files = std::max(open_files, other.open_files);
    }
};

/// A setup that exists: for files, one set on disk. Destroying it removes every trace.
class Fixture {
public:
    Fixture() = default;
    Fixture(const Fixture&) = delete;
    Fixture& operator=(const Fixture&) = delete;
    virtual ~Fixture() = default;

    /// All builds of a round get one seed for their random choices, and all its actions another, so that arms
    /// differ only in what they name.
    ///
    /// Called once, first. Nobody looks at the measurements unless `timed`.
    virtual std::vector<Measurement> build(bool timed, Seed seed) = 0;

    virtual std::vector<Measurement> act(const Workload& workload, Seed seed) = 0;

    /// What the building left. Called after its first round, because looking may warm a cache.
    [[nodiscard]] virtual Fields inspect() const = 0;

    /// Lets what was built outlive the run, and says what and where it is.
    virtual std::string keep() = 0;
};

/// All that the planner and the scheduler know about a kind of experiment.
class Experiment {
public:
    Experiment() = default;
    Experiment(const Experiment&) = delete;
    Experiment& operator=(const Experiment&) = delete;
    virtual ~Experiment() = default;

    [[nodiscard]] virtual Work work_of(const Workload& workload, std::string_view measure) const = 0;
    [[nodiscard]] virtual Cost setup_cost(const Workload& workload) const = 0;
    [[nodiscard]] virtual Cost action_cost(const Workload& workload) const = 0;

    /// Why this arm cannot run here, if it cannot. The other cells still run.
    [[nodiscard]] virtual std::optional<std::string> obstacle(const Workload& workload,
                                                              std::string_view measure) const = 0;

    /// Throws InputError if the machine has no room for this workload. Leaves no trace.
    virtual void check_room(const Workload& workload) const = 0;

    /// Gets ready for a real run of these setups and actions, and returns what the user should know first.
    virtual std::vector<Note> begin(const std::vector<const Workload*>& setups,
                                    const std::vector<const Workload*>& actions) = 0;

    [[nodiscard]] virtual std::unique_ptr<Fixture> new_fixture(const Workload& workload, Seed seed) = 0;

    /// What there is for fixtures. Nothing if only one may exist at a time.
    [[nodiscard]] virtual std::optional<Bytes> free_space() const { return std::nullopt; }

    /// If so, all executions run in this process.
    [[nodiscard]] virtual bool is_tied_to_this_process() const { return false; }
    /// The machine of each process that takes part, if there are others.
    [[nodiscard]] virtual std::vector<std::string> client_hosts() const { return {}; }
    /// What to call the run, unless the user says.
    [[nodiscard]] virtual std::string label_on(const Host& host) const { return default_label(host); }

    /// Set by a StepListener. An experiment calls it, outside any timing, to say what long step it is busy
    /// with.
    std::function<void(const std::string&)> on_long_step = [](const std::string& /*step*/) {};
    /// Set for each action of a search. Work that would end once it has seen enough goes on for so long.
    Seconds least_time{};
    /// Replaced by that of the probe, before the first fixture.
    std::shared_ptr<ColdStart> cold_start = std::make_shared<ColdStart>();
};

/// Hears of an experiment's long steps for as long as it lives.
class StepListener {
public:
    StepListener(Experiment& experiment, std::function<void(const std::string&)> on_step)
        : experiment_(experiment), earlier_(std::exchange(experiment.on_long_step, std::move(on_step))) {}
    StepListener(const StepListener&) = delete;
    StepListener& operator=(const StepListener&) = delete;
    ~StepListener() { experiment_.on_long_step = std::move(earlier_); }

private:
    Experiment& experiment_;
    std::function<void(const std::string&)> earlier_;
};

}  // namespace fsshare
