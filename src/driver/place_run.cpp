#include "place_run.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare {
namespace {

/// What is appended is one execution, with that share of the limits.
Scenario as_it_runs(Scenario scenario, bool append) {
    if (!append) return scenario;
    const auto executions = static_cast<std::uint64_t>(std::exchange(scenario.executions, 1));
    if (scenario.time_limit) *scenario.time_limit /= static_cast<double>(executions);
    if (scenario.write_limit) scenario.write_limit = *scenario.write_limit / executions;
    return scenario;
}

}  // namespace

PlaceRun::PlaceRun(const Scenario& scenario, const std::string& directory, const RunRequest& request,
                   Listener& listener)
    : request_(request),
      listener_(listener),
      planned_(as_it_runs(scenario, request.append), directory, request.make_experiment) {}

PlanPreview PlaceRun::preview(const ResultLocation& location) const {
    PlanPreview preview{
        .scenario = planned_.scenario(),
        .plan = planned_.plan(),
        .totals = totals(),
        .host = planned_.host(),
        .free_space = planned_.kind().uses_storage ? room_in(planned_.directory()).bytes : std::nullopt,
        .warnings = {},
        .probe = planned_.cost_of_probe()};
    const auto foresee = [&preview](const char* code, const std::function<void()>& check) {
        try {
            check();
        } catch (const InputError& error) {
            preview.warnings.push_back(
                {.code = code, .message = fmt::format("A run would be refused: {}", error.what())});
        }
    };
    if (preview.totals.written > Bytes{0}) {
        foresee("not_writable"_code, [&] { blaming_input([&] { planned_.directory().check_writable(); }); });
    }
    foresee("no_room"_code, [&] { check_room(planned_.plan(), planned_.experiment()); });
    foresee("not_allowed"_code, [&] { apply_scheduling(planned_.scenario()); });
    foresee("bad_out"_code, [&] { check_location(location); });
    return preview;
}

void PlaceRun::prepare(const ResultLocation& location) {
    location_ = location;
    header_ = planned_.begin_result(location.label);
    options_ = {.append = request_.append, .keep = request_.keep};
    check_location(location);
    if (std::optional<ResultWriter> earlier = resume_result(location, header_, options_.notes)) {
        writer_.emplace(std::move(*earlier));
    }
}

Shortening PlaceRun::survey(const ShowProgress& show) {
    try {
        planned_.probe_place(show);
        // An execution that joins others does their work.
        return writer_ ? Shortening() : planned_.fit(show);
    } catch (const std::exception& error) {
        fail(error);
        return {};
    }
}

void PlaceRun::begin(const Shortening& shortening, std::uint64_t places, ShowProgress show) {
    if (failed_) return;
    if (!writer_) planned_.shorten(shortening, header_);
    header_.started = timestamp();
    ResultWriter& writer = writer_ ? *writer_ : writer_.emplace(start_result(location_, header_));
    if (const auto& failure = writer.failure()) {
        listener_.tell("warning: the result will not be stored: " + *failure);
    }
    for (const Note& note : options_.notes.empty() ? header_.notes : options_.notes)
        listener_.tell("warning: " + note.message);
    announce();
    options_.places = places;
    executions_.emplace(planned_, header_, writer, options_, std::move(show));
}

bool PlaceRun::step() {
    if (failed_ || finished_ || !executions_) return false;
    try {
        finished_ = !executions_->step();
        if (finished_) planned_.finish();
        // The next place may be on the same disk, and must not meet our late writes.
        if (options_.places > 1) directory().sync_file_system();
    } catch (const std::exception& error) {
        fail(error);
    }
    return !failed_ && !finished_;
}

void PlaceRun::fail(const std::exception& error) {
    failed_ = true;
    finished_ = false;
    listener_.tell((request_.directories.size() > 1 ? header_.label + ": " : "") + error.what());
    if (!executions_ || !writer_) return;
    if (writer_->stored_trials() > 0) {
        listener_.tell(fmt::format("{} stored; see `fsshare report {}`",
                                   counted(writer_->stored_trials(), "finished trial"),
                                   shell_word(writer_->path())));
    } else if (!writer_->failure()) {
        listener_.tell("no trial was finished; " + writer_->path() + " has only the set-up and the cause");
    }
}

std::optional<Report> PlaceRun::report() const {
    return finished_ && writer_ ? std::optional(analyse(writer_->result())) : std::nullopt;
}

std::optional<std::string> PlaceRun::stored_path() const {
    return finished_ && writer_ && !writer_->failure() ? std::optional(writer_->path()) : std::nullopt;
}

bool PlaceRun::conclude() const {
    if (!finished_ || !writer_ || !executions_) return false;
    if (request_.keep) listener_.tell(executions_->outcome().kept);
    if (const std::optional<std::string>& failure = writer_->failure()) {
        listener_.tell(writer_->path().empty()
                           ? "the result was not stored: " + *failure
                           : fmt::format("the result file has only {}: {}",
                                         counted(writer_->stored_trials(), "trial"), *failure));
        return false;
    }
    listener_.tell("the result is stored in " + writer_->path());
    return !executions_->outcome().keeping_failed;
}

void PlaceRun::announce() const {
    const Scenario& scenario = planned_.scenario();
    const PlanTotals all = totals();
    if (scenario.course != Course::rounds) {
        listener_.tell("this run " + outlook_of(scenario, all, host().directory));
        return;
    }
    std::string text = "about " + counted(all.trials, "trial");
    text += all.written > Bytes{0}
                ? fmt::format(" will write {} and read {} in {}", rounded_size(all.written),
                              rounded_size(all.read), host().directory)
                : " will run";
    std::vector<std::string> limits;
    if (scenario.time_limit) limits.push_back(format_duration(*scenario.time_limit));
    if (scenario.write_limit) limits.push_back(rounded_size(*scenario.write_limit) + " of writing");
    if (!limits.empty()) {
        text += fmt::format("; {} to fit {}",
                            scenario.precision ? "more for precision, or fewer" : "fewer if need be",
                            listed(limits, "and"));
    }
    listener_.tell(text);
}

}  // namespace fsshare
