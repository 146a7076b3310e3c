#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// Estimates the time that a plan still needs. A step that has run is expected to take as long as it did
/// on average; one that has not, as long per byte as the others of its sort.
class Forecast {
public:
    Forecast(const Plan& plan, std::int64_t rounds);

    void built(std::size_t setup, Seconds took) { record(setup, took); }
    void acted(TrialId trial, Seconds took) { record(setups_ + trial, took); }

    /// Unknown until something has run.
    [[nodiscard]] std::optional<Seconds> time_left() const;

private:
    struct Step {
        double bytes = 0;
        double left = 0;
        double runs = 0;
        Seconds spent{};
    };
    struct Sort {
        double untried_bytes = 0;
        double done_bytes = 0;
        Seconds spent{};
    };

    void record(std::size_t index, Seconds took);

    std::size_t setups_;
    /// Builds, then actions.
    std::vector<Step> steps_;
    std::array<Sort, 2> sorts_{};
    Seconds tried_left_{};
};

}  // namespace fsshare
