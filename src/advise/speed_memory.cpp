#include "speed_memory.hpp"

#include <map>

namespace fsshare {
namespace {

std::string name_of_work(const PlannedRun& planned, TrialId trial) {
    const Trial& own = planned.plan().trials[trial];
    const Work work = planned.experiment().work_of(own.workload, own.is_build ? "write" : "read");
    return work.setup + "\n" + work.action;
}

}  // namespace

void SpeedMemory::add_gauges(const std::vector<SpeedSample>& gauges) {
    for (const SpeedSample& gauge : gauges) samples_.emplace_back("", gauge);
}

void SpeedMemory::add(const PlannedRun& planned, const Result& result) {
    for (const TrialRecord& record : result.trials) {
        for (const SpeedSample& sample : record.speeds)
            samples_.emplace_back(sample.trial ? name_of_work(planned, *sample.trial) : "", sample);
    }
}

std::vector<SpeedSample> SpeedMemory::known_to(const PlannedRun& planned) const {
    std::map<std::string, std::optional<TrialId>> trials{{"", std::nullopt}};
    for (TrialId trial = 0; trial < planned.plan().trials.size(); ++trial)
        trials[name_of_work(planned, trial)] = trial;
    std::vector<SpeedSample> known;
    for (const auto& [work, sample] : samples_) {
        if (const auto trial = trials.find(work); trial != trials.end())
            known.emplace_back(sample).trial = trial->second;
    }
    return known;
}

}  // namespace fsshare
