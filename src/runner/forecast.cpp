#include "fsshare/runner/forecast.hpp"

#include <algorithm>

namespace fsshare {

Forecast::Forecast(const Plan& plan) : plan_(plan), setups_(plan.setups.size()) {
    const auto add = [this](const Cost& cost) {
        steps_.push_back({.bytes = std::max(1.0, (cost.written + cost.read).real())});
    };
    for (const Setup& setup : plan.setups) add(setup.cost);
    for (const Trial& trial : plan.trials) add(trial.cost);
}

void Forecast::record(std::size_t index, Seconds took) {
    Step& step = steps_[index];
    step.spent += took;
    step.runs += 1;
    Sort& sort = sorts_.at(index < setups_ ? 0 : 1);
    sort.bytes += step.bytes;
    sort.spent += took;
}

Seconds Forecast::expected(std::size_t index) const {
    const Step& step = steps_[index];
    if (step.runs > 0) return step.spent / step.runs;
    return time_for(index < setups_ ? Load{.built = step.bytes} : Load{.acted = step.bytes});
}

Load Forecast::load_of_start(const SetupGroup& group) const {
    return {.built = group.rebuilds_each_round() ? 0 : steps_[group.setups.front()].bytes};
}

Load Forecast::load_of_round(const SetupGroup& group) const {
    Load load;
    for (const std::size_t setup : group.setups) {
        if (group.rebuilds_each_round()) load.built += steps_[setup].bytes;
        for (const TrialId trial : plan_.setups[setup].actions) load.acted += steps_[setups_ + trial].bytes;
    }
    return load;
}

Seconds Forecast::time_for(Load load) const {
    if (!knows_a_pace()) return {};
    const auto& [builds, actions] = sorts_;
    const Sort& pace_of_actions = actions.bytes > 0 ? actions : builds;
    return builds.spent / builds.bytes * load.built +
           pace_of_actions.spent / pace_of_actions.bytes * load.acted;
}

}  // namespace fsshare
