#include "kinds.hpp"

#include "fsshare/experiments/cpu_cache/experiment.hpp"
#include "fsshare/experiments/files/experiment.hpp"
#include "fsshare/experiments/files/workload.hpp"

namespace fsshare::cli {

std::span<const Schema> all_schemas() {
    static const std::vector<Schema> schemas{files::schema(), cpu_cache::schema()};
    return schemas;
}

bool uses_storage(const Scenario& scenario) {
    return scenario.kind == files::schema().kind;
}

std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const File& directory,
                                            const Host& host) {
    return uses_storage(scenario) ? files::make_experiment(directory, host, scenario.counters)
                                  : cpu_cache::make_experiment(scenario);
}

}  // namespace fsshare::cli
