#pragma once

#include <memory>

#include "fsshare/os/file.hpp"
#include "fsshare/runner/plan.hpp"
#include "fsshare/runner/result.hpp"

namespace fsshare::cli {

/// Throws InputError, with `advice`, for anything but a directory. A device is never opened.
[[nodiscard]] File open_target(
    const std::string& path,
    const std::string& advice = "--dir takes a directory on the file system to measure");

/// Applies `cpu` and `priority` to this process and all that it starts. Throws InputError.
void apply_scheduling(const Scenario& scenario);

/// A scenario, planned for one directory.
class Bench {
public:
    /// Throws InputError.
    Bench(Scenario scenario, const std::string& directory);
    Bench(const Bench&) = delete;
    Bench& operator=(const Bench&) = delete;
    ~Bench() = default;

    /// Readies the experiment, and returns what the user should know first. Throws InputError.
    std::vector<Note> begin();
    /// Also looks for what may disturb the run.
    [[nodiscard]] ResultHeader begin_result(const std::optional<std::string>& label);

    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    [[nodiscard]] const File& directory() const { return directory_; }
    [[nodiscard]] const Host& host() const { return host_; }
    [[nodiscard]] Experiment& experiment() const { return *experiment_; }
    [[nodiscard]] const Plan& plan() const { return plan_; }

private:
    Scenario scenario_;
    File directory_;
    Host host_;
    std::unique_ptr<Experiment> experiment_;
    Plan plan_;
};

}  // namespace fsshare::cli
