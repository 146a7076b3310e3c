#include "fsshare/runner/forecast.hpp"

#include <algorithm>

namespace fsshare {

Forecast::Forecast(const Plan& plan, std::int64_t rounds)
    : setups_(plan.setups.size()), steps_(setups_ + plan.trials.size()) {
    const auto expect = [this](std::size_t index, const Cost& cost, std::int64_t times) {
        Step& step = steps_[index];
        step.bytes = std::max(1.0, (cost.written + cost.read).real());
        step.left = static_cast<double>(times);
        sorts_.at(index < setups_ ? 0 : 1).untried_bytes += step.bytes * step.left;
    };
    for (const Visit& visit : plan.visits) {
        for (const std::size_t setup : visit.setups) {
            expect(setup, plan.setups[setup].cost, visit.rebuilds_each_round() ? rounds : 1);
            for (const TrialId trial : plan.setups[setup].actions) {
                expect(setups_ + trial, plan.trials[trial].cost, rounds);
            }
        }
    }
}

void Forecast::record(std::size_t index, Seconds took) {
    Step& step = steps_[index];
    Sort& sort = sorts_.at(index < setups_ ? 0 : 1);
    if (step.runs == 0) {
        sort.untried_bytes -= step.bytes * step.left;
    } else {
        tried_left_ -= step.spent / step.runs * step.left;
    }
    step.spent += took;
    step.runs += 1;
    step.left = std::max(0.0, step.left - 1);
    tried_left_ += step.spent / step.runs * step.left;
    sort.done_bytes += step.bytes;
    sort.spent += took;
}

std::optional<Seconds> Forecast::time_left() const {
    const auto& [builds, actions] = sorts_;
    if (builds.done_bytes == 0) return std::nullopt;
    const Sort& pace_of_actions = actions.done_bytes > 0 ? actions : builds;
    return std::max(Seconds{},
                    tried_left_ + builds.spent / builds.done_bytes * builds.untried_bytes +
                        pace_of_actions.spent / pace_of_actions.done_bytes * actions.untried_bytes);
}

}  // namespace fsshare
