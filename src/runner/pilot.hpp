#pragma once

#include "fsshare/runner/kind.hpp"
#include "fsshare/runner/scheduler.hpp"

namespace fsshare {

/// What a build or an action takes at its full size.
struct Pace {
    /// Seconds that no smaller size would spare, and the rest.
    double fixed = 0;
    double scalable = 0;
    double written = 0;
};

struct Paces {
    std::vector<Pace> builds;
    std::vector<Pace> actions;
};

/// Foresees the paces of a plan's setups and trials from small samples.
class Pilot {
public:
    /// It adds what it takes to `spent`.
    Pilot(const Plan& plan, const Kind& kind, Experiment& experiment, Spent& spent);

    /// Before any sample, only what will be written is known.
    [[nodiscard]] const Paces& paces() const { return paces_; }

    /// The first call takes the smallest samples, which tend to overstate. The second takes larger ones where
    /// those were quick. Each ends after about `time`.
    void take_samples(Seconds time, Bytes most_written);

private:
    struct Sample {
        double divisor = 0;
        double seconds = 0;
    };
    struct Waiting {
        std::shared_ptr<Fixture> fixture;
        TrialId trial;
        std::uint64_t divisor;
    };

    [[nodiscard]] Workload sample_of(const Workload& workload, std::uint64_t divisor) const;
    [[nodiscard]] std::uint64_t divisor_for(std::size_t setup, double seconds, double bytes) const;
    [[nodiscard]] std::shared_ptr<Fixture> build(std::size_t setup, std::uint64_t divisor);
    void act_on(std::vector<Waiting>& waiting);
    void learn(Pace& pace, Sample& earlier, std::uint64_t divisor, const Cost& cost,
               const std::function<std::vector<Measurement>()>& work);

    const Plan& plan_;
    const Kind& kind_;
    Experiment& experiment_;
    Spent& spent_;
    Paces paces_;
    std::vector<Sample> builds_;
    std::vector<Sample> actions_;
};

}  // namespace fsshare
