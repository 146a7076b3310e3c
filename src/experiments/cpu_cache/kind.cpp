#include "fsshare/experiments/cpu_cache/kind.hpp"

#include <algorithm>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/storage_rules.hpp"
#include "fsshare/experiments/cpu_cache/experiment.hpp"
#include "trial_warnings.hpp"

namespace fsshare::cpu_cache {
namespace {

class CacheRules final : public StorageRules {
public:
    CacheRules()
        : StorageRules({.keys = schema().keys,
                        .figures = figures_of_every_arm(),
                        .trial_warnings = trial_warnings()}) {}

    [[nodiscard]] std::vector<Check> weighty_checks(const Report& report) const override {
        return warnings_among(report.run.checks,
                              {"load", "clock_source", "governor", "virtualisation", "turbo", "smt"});
    }
};

/// The note about an input file holds a digest of its contents.
void require_same_input(const ResultHeader& stored, const ResultHeader& next) {
    for (const Note& note : next.notes) {
        if (note.code == "input"_code &&
            std::ranges::count(stored.notes, readable(note.message), &Note::message) == 0) {
            throw InputError("its input file has changed");
        }
    }
}

}  // namespace

const Kind& kind() {
    static const CacheRules rules;
    static const Kind cpu_cache{
        .schema = schema(),
        .uses_storage = false,
        .make_experiment = [](const Scenario& scenario,
                              const Place& /*place*/) { return make_experiment(scenario); },
        .rules = rules,
        .check_appendable = require_same_input};
    return cpu_cache;
}

}  // namespace fsshare::cpu_cache
