#include "fsshare/driver/execution.hpp"

#include "fsshare/base/error.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {
namespace {

class LocalExecution final : public RunningExecution {
public:
    LocalExecution(const PlannedRun& planned, const ExecutionTerms& terms, ExecutionSink sink)
        : keep_(terms.keep),
          earlier_(terms.before.time),
          scheduler_(planned.plan(), planned.scenario(), planned.experiment(), terms,
                     surroundings_of(planned, terms, std::move(sink))) {}

    std::optional<ExecutionOutcome> step() override {
        this_step_ = {};
        if (scheduler_.step()) {
            earlier_ += this_step_.elapsed();
            return std::nullopt;
        }
        ExecutionOutcome outcome{.spent = scheduler_.spent()};
        try {
            Fixture* const last = scheduler_.last_fixture();
            if (keep_)
                outcome.kept = "kept " + (last != nullptr ? last->keep() : "nothing, as the space ran out");
        } catch (const SystemError& error) {
            outcome.kept = error.what();
            outcome.keeping_failed = true;
        }
        return outcome;
    }

private:
    Surroundings surroundings_of(const PlannedRun& planned, const ExecutionTerms& terms, ExecutionSink sink) {
        const auto store = [record = std::move(sink.record), execution = terms.execution](auto stored) {
            stored.execution = execution;
            record(line_of(stored));
        };
        Surroundings surroundings{.clock = [this] { return earlier_ + this_step_.elapsed(); },
                                  .show = std::move(sink.progress),
                                  .store_trial = store,
                                  .store_inspection = store};
        const bool times_writes = std::ranges::any_of(planned.plan().trials, &Trial::is_build);
        const auto gauges =
            std::ranges::count_if(terms.speeds, [](const SpeedSample& sample) { return !sample.trial; });
        if (times_writes && terms.execution == 0 && gauges > 1)
            surroundings.gauge = [&planned] { return write_gauge(planned.directory()); };
        return surroundings;
    }

    bool keep_;
    Seconds earlier_;
    Stopwatch this_step_;
    Scheduler scheduler_;
};

}  // namespace

std::unique_ptr<RunningExecution> execute_here(const PlannedRun& planned, const ExecutionTerms& terms,
                                               ExecutionSink sink) {
    return std::make_unique<LocalExecution>(planned, terms, std::move(sink));
}

}  // namespace fsshare
