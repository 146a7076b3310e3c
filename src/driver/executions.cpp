#include "fsshare/driver/executions.hpp"

#include <fmt/format.h>

#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {

std::vector<Note> overruns(const Scenario& scenario, const Spent& spent, const ReportRules& rules) {
    std::vector<Note> notes;
    const auto warn = [&](const char* code, const std::string& did, const std::string& limit) {
        notes.push_back({.code = code,
                         .message = fmt::format("The run {}, past its limit of {}, as no cell goes without a "
                                                "round and no trial is broken off. To keep within it, {}.",
                                                did, limit, rules.declared().how_to_shorten)});
    };
    if (const auto& limit = scenario.time_limit; limit && spent.time > *limit * 1.1 + Seconds(1))
        warn("over_time"_code, "took " + format_duration(spent.time), format_duration(*limit));
    if (const auto& limit = scenario.write_limit; limit && spent.written > *limit + *limit / 10)
        warn("over_write_limit"_code, "wrote " + rounded_size(spent.written), rounded_size(*limit));
    return notes;
}

Executions::Executions(const PlannedRun& planned, const ResultHeader& header, ResultWriter& writer,
                       ExecutionsOptions options, ShowProgress show)
    : planned_(planned),
      header_(header),
      writer_(writer),
      options_(std::move(options)),
      show_(std::move(show)),
      count_(planned.scenario().executions),
      earlier_trials_(writer.result().trials.size()),
      pairs_planned_(planned.plan().duels.size() * static_cast<std::uint64_t>(planned.scenario().rounds)),
      outcome_{.spent = planned.spent()} {}

void Executions::begin_next() {
    const Scenario& scenario = planned_.scenario();
    const ExecutionStart beginning = writer_.begin(
        {.started = timestamp(),
         .rounds = scenario.rounds,
         .precision = scenario.precision,
         .notes = done_ == 0 ? options_.notes : std::vector<Note>(),
         .checks = options_.append ? header_.checks : std::vector<Check>(),
         .is_appended = options_.append,
         .sturdy = scenario.precision.has_value(),
         .drops_spoiled = true,
         .disk_cache = planned_.experiment().cold_start->cache(),
         .speeds = done_ == 0 ? planned_.speeds() : std::vector<SpeedSample>()},
        options_.append && scenario.seed_was_given ? std::optional(scenario.seed) : std::nullopt);
    execution_ = beginning.execution;

    // Each gets an equal share of what is left.
    const Spent before = outcome_.spent;
    const auto to_come = static_cast<std::uint64_t>(count_ - done_);
    ExecutionTerms terms{.execution = execution_,
                         .seed = beginning.seed,
                         .before = before,
                         .speeds = planned_.speeds(),
                         .places = options_.places,
                         .keep = options_.keep && to_come == 1};
    if (const auto& limit = scenario.time_limit)
        terms.time_limit = before.time + (*limit - before.time) / static_cast<double>(to_come);
    if (const auto& limit = scenario.write_limit)
        terms.write_limit = before.written + (*limit - std::min(*limit, before.written)) / to_come;
    for (const TrialRecord& trial : std::span(writer_.result().trials).subspan(earlier_trials_))
        terms.speeds.insert(terms.speeds.end(), trial.speeds.begin(), trial.speeds.end());

    // Each later execution is expected to take as long as this one.
    ExecutionSink sink{.progress =
                           [this, before, to_come](Progress progress) {
                               if (progress.left) {
                                   *progress.left += (progress.spent.time - before.time + *progress.left) *
                                                     static_cast<double>(to_come - 1);
                               }
                               progress.pairs_done += pairs_planned_ * static_cast<std::uint64_t>(done_);
                               progress.pairs_planned = pairs_planned_ * static_cast<std::uint64_t>(count_);
                               show_(progress);
                           },
                       .record = [this](const std::string& line) { writer_.add(line); }};
    // A single execution needs no worker, as this process has measured nothing yet.
    running_ = count_ == 1 || planned_.experiment().is_tied_to_this_process()
                   ? execute_here(planned_, terms, std::move(sink))
                   : execute_in_worker(header_, *planned_.experiment().cold_start, terms, std::move(sink));
}

bool Executions::step() {
    try {
        if (!running_) begin_next();
        const std::optional<ExecutionOutcome> outcome = running_->step();
        if (!outcome) return true;
        outcome_ = *outcome;
        running_.reset();
    } catch (const std::exception& error) {
        running_.reset();
        writer_.add(line_of(ExecutionEnd{.cause = error.what(), .execution = execution_}));
        throw;
    }
    ExecutionEnd ending{.execution = execution_};
    if (++done_ == count_)
        ending.notes = overruns(planned_.scenario(), outcome_.spent, planned_.kind().rules);
    writer_.add(line_of(ending));
    return done_ < count_;
}

Result run_in_memory(const PlannedRun& planned, const ResultHeader& header, const ShowProgress& show) {
    ResultWriter writer(header);
    for (Executions executions(planned, header, writer, {}, show); executions.step();) {
    }
    return writer.result();
}

}  // namespace fsshare
