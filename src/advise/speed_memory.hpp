#pragma once

#include "fsshare/driver/planned_run.hpp"

namespace fsshare {

/// Carries the storage's speeds from one of the adviser's runs to the next, so that a change between them
/// shows.
class SpeedMemory {
public:
    void add_gauges(const std::vector<SpeedSample>& gauges);
    void add(const PlannedRun& planned, const Result& result);
    /// Those of the same work, under that plan's numbers.
    [[nodiscard]] std::vector<SpeedSample> known_to(const PlannedRun& planned) const;

private:
    /// Each with the name of its work, which is empty for a gauge.
    std::vector<std::pair<std::string, SpeedSample>> samples_;
};

}  // namespace fsshare
