#pragma once

#include <functional>
#include <memory>

#include "fsshare/result/result.hpp"
#include "fsshare/runner/experiment.hpp"
#include "fsshare/scenario/key.hpp"

namespace fsshare {

class Place;
class ReportRules;

/// The place must outlive the experiment.
using ExperimentMaker =
    std::function<std::unique_ptr<Experiment>(const Scenario& scenario, const Place& place)>;

/// One kind of experiment, as the rest of the program sees it.
struct Kind {
    const Schema& schema;
    /// If not, no directory plays a part in its runs.
    bool uses_storage;
    ExperimentMaker make_experiment;
    const ReportRules& rules;
    /// Throws InputError if an execution would measure something else although its cells are the same.
    void (*check_appendable)(const ResultHeader& stored, const ResultHeader& next) = nullptr;
    /// Set for a kind that runs commands, which only the user may allow. It lists them.
    std::vector<std::string> (*commands_in)(const Scenario& scenario) = nullptr;
    /// Set for a kind whose work may lie elsewhere. Throws InputError if it is the same for every directory.
    void (*check_depends_on_directory)(const Scenario& scenario) = nullptr;
    /// Adds the tables that follow from a loaded scenario's keys. Throws InputError.
    void (*complete)(Scenario& scenario) = nullptr;
    /// Set for a kind whose work can shrink. Both give so many times less of it, unless that is too little:
    /// the first to stand for the workload, the second to foresee its time.
    std::optional<Workload> (*shortened)(const Workload& workload, std::uint64_t divisor) = nullptr;
    std::optional<Workload> (*sample_of)(const Workload& workload, std::uint64_t divisor) = nullptr;
};

}  // namespace fsshare
