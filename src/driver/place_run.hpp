#pragma once

#include <optional>
#include <string>

#include "fsshare/driver/executions.hpp"
#include "fsshare/driver/listener.hpp"
#include "fsshare/driver/plan_preview.hpp"
#include "fsshare/report/report.hpp"
#include "result_location.hpp"

namespace fsshare {

/// The part of a run that happens in one directory, and gives one result.
class PlaceRun {
public:
    PlaceRun(const Scenario& scenario, const std::string& directory, const RunRequest& request,
             Listener& listener);

    [[nodiscard]] const Host& host() const { return planned_.host(); }

    [[nodiscard]] const File& directory() const { return planned_.directory(); }
    [[nodiscard]] const PlanTotals& totals() const { return totals_; }

    [[nodiscard]] PlanPreview preview(const ResultLocation& location) const;

    /// Does all that can refuse the run, and stores nothing. Throws InputError.
    void prepare(const ResultLocation& location);

    /// If it fails, it tells the listener why and returns nothing. `pass_turn` is called before each round.
    std::optional<Report> run(const std::function<void(const Progress&)>& on_progress,
                              const std::function<void()>& pass_turn = {});

    /// Nothing unless the run finished, and all of it was stored.
    [[nodiscard]] std::optional<std::string> stored_path() const;

    /// Says what is left of the run. False if something is missing.
    [[nodiscard]] bool conclude() const;

private:
    void announce() const;

    const RunRequest& request_;
    Listener& listener_;
    PlannedRun planned_;
    PlanTotals totals_;
    ResultLocation location_;
    ResultHeader header_;
    ExecutionsOptions options_;
    std::optional<ResultWriter> writer_;
    KeptFiles kept_;
    bool finished_ = false;
};

}  // namespace fsshare
