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
    [[nodiscard]] PlanTotals totals() const { return totals_of(planned_.plan(), planned_.scenario()); }

    [[nodiscard]] PlanPreview preview(const ResultLocation& location) const;

    /// Does all that can refuse the run, and stores nothing. Throws InputError.
    void prepare(const ResultLocation& location);

    // If one of these three fails, it tells the listener why, and the later ones do nothing.

    /// Probes the place, and returns what its work must shrink by.
    [[nodiscard]] Shortening survey(const ShowProgress& show);
    /// Stores the header. `places` take turns.
    void begin(const Shortening& shortening, std::uint64_t places, ShowProgress show);
    /// False when it is over.
    bool step();

    /// Nothing unless the run finished.
    [[nodiscard]] std::optional<Report> report() const;

    /// Nothing unless the run finished, and all of it was stored.
    [[nodiscard]] std::optional<std::string> stored_path() const;

    /// Says what is left of the run. False if something is missing.
    [[nodiscard]] bool conclude() const;

private:
    void announce() const;
    void fail(const std::exception& error);

    const RunRequest& request_;
    Listener& listener_;
    PlannedRun planned_;
    ResultLocation location_;
    ResultHeader header_;
    ExecutionsOptions options_;
    std::optional<ResultWriter> writer_;
    std::optional<Executions> executions_;
    bool failed_ = false;
    bool finished_ = false;
};

}  // namespace fsshare
