#pragma once

#include <cmath>
#include <functional>
#include <memory>

#include "fake_experiment.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/runner/runner.hpp"

namespace fsshare::test {

/// Arms are written `setup/action`, or `setup` alone for a table that times the build.
inline Table comparing(const std::string& baseline, const std::string& variant) {
    const auto arm = [](const std::string& text) {
        return FakeExperiment::arm(text.substr(0, text.find('/')), text.substr(text.find('/') + 1));
    };
    return {.name = "t",
            .title = "",
            .measure = baseline.find('/') == std::string::npos ? "build" : "act",
            .cells = {{.parameters = {}, .baseline = arm(baseline), .variant = arm(variant)}}};
}

/// One execution by the real runner, on a clock that only the steps advance.
struct SimulatedRun {
    SimulatedRun(Scenario given, std::function<double(const std::string&)> seconds_of) {
        experiment.seconds_of = std::move(seconds_of);
        Scenario& scenario = result.header.scenario = std::move(given);
        scenario.threshold = 0.05;
        const Plan plan = make_plan(scenario, experiment);
        result.header.pairings = plan.pairings;
        run_plan(plan, scenario, experiment,
                 {.before_step = [this](const Progress& progress) { forecasts.push_back(progress); },
                  .after_trial = [this](const TrialRecord& record) { result.trials.push_back(record); },
                  .after_inspection = [](const Inspection&) {}},
                 [this] { return experiment.clock; });
        result.executions[0] = {.beginning = {.rounds = scenario.rounds, .precision = scenario.precision},
                                .ending = ExecutionEnd{}};
    }

    [[nodiscard]] CellReport cell(std::size_t table) const {
        return analyse(result).tables.at(table).cells.at(0);
    }
    [[nodiscard]] std::size_t rounds(std::size_t table) const { return cell(table).baseline.values.size(); }

    FakeExperiment experiment;
    Result result;
    std::vector<Progress> forecasts;
};

/// Seeded noise that is the same with every standard library.
class Noise {
public:
    explicit Noise(std::uint64_t seed) : seed_(seed) {}

    double uniform() { return (static_cast<double>((seed_ / drawn_++).bits() >> 11U) + 0.5) * 0x1p-53; }
    double log_normal(double sigma) {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return std::exp(sigma * radius * std::cos(2 * M_PI * uniform()));
    }

private:
    Seed seed_;
    std::uint64_t drawn_ = 0;
};

}  // namespace fsshare::test
