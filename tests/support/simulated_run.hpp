#pragma once

#include <cmath>
#include <functional>
#include <memory>

#include "fake_experiment.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/runner/scheduler.hpp"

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

/// One execution by the real scheduler, on a clock that only the steps advance.
struct SimulatedRun {
    using Prepare = std::function<void(FakeExperiment&)>;

    SimulatedRun(Scenario given, std::function<double(const std::string&)> seconds_of,
                 const Prepare& prepare = {}) {
        experiment.seconds_of = std::move(seconds_of);
        if (prepare) prepare(experiment);
        Scenario& scenario = result.header.scenario = std::move(given);
        scenario.threshold = 0.05;
        plan = make_plan(scenario, experiment);
        result.header.pairings = plan.pairings;
        const bool sturdy = scenario.precision.has_value();
        Scheduler scheduler(
            plan, scenario, experiment,
            {.seed = scenario.seed, .time_limit = scenario.time_limit, .write_limit = scenario.write_limit},
            {.clock = [this] { return experiment.clock; },
             .show = [this](const Progress& progress) { forecasts.push_back(progress); },
             .store_trial = [this](const TrialRecord& record) { result.trials.push_back(record); },
             .store_inspection =
                 [this](const Inspection& inspection) { result.inspections.push_back(inspection); }});
        while (scheduler.step()) {
        }
        result.executions[0] = {
            .beginning = {.rounds = scenario.rounds, .precision = scenario.precision, .sturdy = sturdy},
            .ending = ExecutionEnd{}};
    }

    [[nodiscard]] std::ptrdiff_t times(const std::string& what) const {
        return std::ranges::count(experiment.log(), what);
    }
    [[nodiscard]] CellReport cell(std::size_t table) const {
        return analyse(result).tables.at(table).cells.at(0);
    }
    [[nodiscard]] std::size_t rounds(std::size_t table) const { return cell(table).baseline.values.size(); }

    FakeExperiment experiment;
    Plan plan;
    Result result;
    std::vector<Progress> forecasts;
};

inline double a_second(const std::string& /*step*/) {
    return 1;
}

inline bool has_flag(const CellReport& cell, const std::string& code) {
    return std::ranges::count(cell.flags, code) > 0;
}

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

/// A storage that is slower half of the time, in spells of random length.
class Spells {
public:
    Spells(std::uint64_t seed, double mean_seconds, double factor)
        : noise_(seed),
          mean_(mean_seconds),
          factor_(factor),
          is_slow_(noise_.uniform() < 0.5),
          left_(next_length()) {}

    /// How long work takes that needs so many seconds without a spell. Some idle time comes before it.
    double stretch(double seconds) {
        static_cast<void>(pass(0.03, false));
        return pass(seconds, true);
    }

private:
    double next_length() { return -std::log(noise_.uniform()) * mean_; }

    double pass(double seconds, bool is_work) {
        double took = 0;
        while (true) {
            const double factor = is_slow_ && is_work ? factor_ : 1;
            if (seconds * factor <= left_) {
                left_ -= seconds * factor;
                return took + seconds * factor;
            }
            seconds -= left_ / factor;
            took += left_;
            is_slow_ = !is_slow_;
            left_ = next_length();
        }
    }

    Noise noise_;
    double mean_;
    double factor_;
    bool is_slow_;
    double left_;
};

}  // namespace fsshare::test
