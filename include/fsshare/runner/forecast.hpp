#pragma once

#include <array>
#include <optional>

#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// Bytes that steps move.
struct Load {
    double built = 0;
    double acted = 0;

    friend Load operator+(Load a, Load b) { return {.built = a.built + b.built, .acted = a.acted + b.acted}; }
    friend Load operator*(Load a, double times) {
        return {.built = a.built * times, .acted = a.acted * times};
    }
};

/// Estimates the time of steps. One that has run is expected to take as long as it did on average; one that
/// has not, as long per byte as the others of its sort. Before anything has run, all take no time.
class Forecast {
public:
    explicit Forecast(const Plan& plan);

    void built(std::size_t setup, Seconds took) { record(setup, took); }
    void acted(TrialId trial, Seconds took) { record(setups_ + trial, took); }

    [[nodiscard]] bool knows_a_pace() const { return sorts_.front().bytes > 0; }
    [[nodiscard]] Seconds time_to_build(std::size_t setup) const { return expected(setup); }
    [[nodiscard]] Seconds time_to_act(TrialId trial) const { return expected(setups_ + trial); }

    // For work that has not begun, which can be summed up once.
    [[nodiscard]] Load load_of_start(const SetupGroup& group) const;
    [[nodiscard]] Load load_of_round(const SetupGroup& group) const;
    [[nodiscard]] Seconds time_for(Load load) const;

private:
    struct Step {
        double bytes = 0;
        double runs = 0;
        Seconds spent{};
    };
    struct Sort {
        double bytes = 0;
        Seconds spent{};
    };

    void record(std::size_t index, Seconds took);
    [[nodiscard]] Seconds expected(std::size_t index) const;

    const Plan& plan_;
    std::size_t setups_;
    /// Builds, then actions.
    std::vector<Step> steps_;
    std::array<Sort, 2> sorts_{};
};

}  // namespace fsshare
