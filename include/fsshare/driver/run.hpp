#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fsshare/driver/listener.hpp"
#include "fsshare/driver/plan_preview.hpp"
#include "fsshare/driver/run_request.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/storage/directory_lock.hpp"

namespace fsshare {

class PlaceRun;
struct ResultLocation;

/// A whole run of one scenario, in one directory or in several that take turns pair by pair.
class Run {
public:
    /// Plans it. Throws InputError.
    Run(Scenario scenario, RunRequest request, Listener& listener);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    [[nodiscard]] PlanPreviews preview() const;

    /// Returns a report for each directory that finished; the listener is told why another did not.
    /// Throws InputError, before anything starts, if any of them is refused.
    [[nodiscard]] std::vector<Report> execute();
    /// The result files that were stored whole.
    [[nodiscard]] std::vector<std::string> stored_paths() const;
    /// Tells the listener what is left of the run. False if something is missing.
    [[nodiscard]] bool conclude() const;

private:
    Scenario scenario_;
    RunRequest request_;
    Listener& listener_;
    std::vector<std::unique_ptr<PlaceRun>> places_;
    std::vector<ResultLocation> locations_;
    std::map<std::string, DirectoryLock> locks_;
};

}  // namespace fsshare
