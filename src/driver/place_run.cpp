#include "place_run.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare {

PlaceRun::PlaceRun(const Scenario& scenario, const std::string& directory, const RunRequest& request,
                   Listener& listener)
    : request_(request),
      listener_(listener),
      planned_(scenario, directory, request.make_experiment),
      totals_(totals_of(planned_.plan(), scenario, request.append ? 1 : scenario.executions)) {}

PlanPreview PlaceRun::preview(const ResultLocation& location) const {
    PlanPreview preview{
        .scenario = planned_.scenario(),
        .plan = planned_.plan(),
        .totals = totals_,
        .host = planned_.host(),
        .free_space = planned_.kind().uses_storage ? room_in(planned_.directory()).bytes : std::nullopt,
        .warnings = {}};
    const auto foresee = [&preview](const char* code, const std::function<void()>& check) {
        try {
            check();
        } catch (const InputError& error) {
            preview.warnings.push_back(
                {.code = code, .message = fmt::format("A run would be refused: {}", error.what())});
        }
    };
    if (totals_.written > Bytes{0}) {
        foresee("not_writable", [&] { blaming_input([&] { planned_.directory().check_writable(); }); });
    }
    foresee("no_room", [&] { check_room(planned_.plan(), planned_.experiment()); });
    foresee("not_allowed", [&] { apply_scheduling(planned_.scenario()); });
    foresee("bad_out", [&] { check_location(location); });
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

std::optional<Report> PlaceRun::run(const std::function<void(const Progress&)>& on_progress,
                                    const std::function<void()>& pass_turn) {
    if (pass_turn) {
        options_.wait_for_turn = [&] {
            // The next place may be on the same disk, and must not meet our late writes.
            directory().sync_file_system();
            pass_turn();
        };
    }
    header_.started = timestamp();
    ResultWriter& writer = writer_ ? *writer_ : writer_.emplace(start_result(location_, header_));
    if (const auto& failure = writer.failure()) {
        listener_.tell("warning: the result will not be stored: " + *failure);
    }
    for (const Note& note : options_.notes.empty() ? header_.notes : options_.notes)
        listener_.tell("warning: " + note.message);
    announce();
    try {
        kept_ = run_executions(planned_, header_, writer, options_, [&](Progress progress) {
            progress.trials_planned = totals_.trials;
            on_progress(progress);
        });
        listener_.end_progress();
    } catch (const std::exception& error) {
        listener_.end_progress();
        listener_.tell((pass_turn ? header_.label + ": " : "") + error.what());
        if (writer.stored_trials() > 0) {
            listener_.tell(fmt::format("{} stored; see `fsshare report {}`",
                                       counted(writer.stored_trials(), "finished trial"),
                                       shell_word(writer.path())));
        } else if (!writer.failure()) {
            listener_.tell("no trial was finished; " + writer.path() + " has only the set-up and the cause");
        }
        return std::nullopt;
    }
    finished_ = true;
    return analyse(writer.result());
}

std::optional<std::string> PlaceRun::stored_path() const {
    return finished_ && writer_ && !writer_->failure() ? std::optional(writer_->path()) : std::nullopt;
}

bool PlaceRun::conclude() const {
    if (!finished_ || !writer_) return false;
    if (request_.keep) listener_.tell(kept_.message);
    if (const std::optional<std::string>& failure = writer_->failure()) {
        listener_.tell(writer_->path().empty()
                           ? "the result was not stored: " + *failure
                           : fmt::format("the result file has only {}: {}",
                                         counted(writer_->stored_trials(), "trial"), *failure));
        return false;
    }
    listener_.tell("the result is stored in " + writer_->path());
    return !kept_.failed;
}

void PlaceRun::announce() const {
    const Scenario& scenario = planned_.scenario();
    std::string text = counted(totals_.trials, "trial");
    text += totals_.written > Bytes{0}
                ? fmt::format(" will write {} and read {} in {}", rounded_size(totals_.written),
                              rounded_size(totals_.read), host().directory)
                : " will run";
    const auto share = static_cast<std::uint64_t>(request_.append ? scenario.executions : 1);
    std::vector<std::string> limits;
    if (scenario.time_limit)
        limits.push_back(format_duration(*scenario.time_limit / static_cast<double>(share)));
    if (scenario.write_limit) limits.push_back(rounded_size(*scenario.write_limit / share) + " of writing");
    if (!limits.empty()) {
        text += fmt::format("; {} to fit {}",
                            scenario.precision ? "more for precision, or fewer" : "fewer if need be",
                            listed(limits, "and"));
    }
    listener_.tell(text);
}

}  // namespace fsshare
