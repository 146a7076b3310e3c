#pragma once

#include <functional>
#include <memory>

#include "fsshare/result/result.hpp"
#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// What a run has used so far.
struct Spent {
    Seconds time{};
    Bytes written = {};
    Bytes read = {};
};

struct Progress {
    Spent spent = {};
    std::optional<Seconds> left = {};
    /// `left` is the time limit's, and the run ends sooner if its cells settle.
    bool at_most = false;
    std::uint64_t pairs_done = 0;
    /// Of a whole run, if no round is cut or added.
    std::uint64_t pairs_planned = 0;
    /// A long step between trials, such as `ageing xfs: 40%`.
    std::string step = {};
};

/// What sets one execution apart from the others of its scenario.
struct ExecutionTerms {
    ExecutionId execution = 0;
    std::uint64_t seed = 0;
    /// What the run had used when it began, and how far it may bring that.
    Spent before = {};
    std::optional<Seconds> time_limit = {};
    std::optional<Bytes> write_limit = {};
    /// Those of the run so far.
    std::vector<SpeedSample> speeds = {};
    /// How many places hold their files at the same time.
    std::uint64_t places = 1;
    bool keep = false;
};

/// All are called between trials only.
struct Surroundings {
    /// The time that the run has taken.
    std::function<Seconds()> clock;
    std::function<void(const Progress&)> show;
    std::function<void(const TrialRecord&)> store_trial;
    std::function<void(const Inspection&)> store_inspection;
    /// Makes the probe's write once more, and returns its time.
    std::function<std::optional<Seconds>()> gauge = {};
};

/// Runs one execution, step by step. The plan, the scenario and the experiment must outlive it.
class Scheduler {
public:
    Scheduler(const Plan& plan, const Scenario& scenario, Experiment& experiment, ExecutionTerms terms,
              Surroundings surroundings);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler();

    /// Runs the next pair of the least settled cell. False if all are settled, or no pair fits the limits.
    bool step();

    [[nodiscard]] Spent spent() const;
    /// That of the last trial, unless it had to make way.
    [[nodiscard]] Fixture* last_fixture() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace fsshare
