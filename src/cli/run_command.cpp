#include <fmt/format.h>

#include <deque>

#include "claims.hpp"
#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/views/comparison_view.hpp"
#include "fsshare/views/plan_view.hpp"
#include "fsshare/views/report_view.hpp"
#include "kinds.hpp"
#include "measure.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "result_path.hpp"
#include "scenario_source.hpp"

namespace fsshare::cli {
namespace {

/// The run in one directory.
class DiskRun {
public:
    DiskRun(const Scenario& scenario, const std::string& directory, const RunCommand& options)
        : options_(options),
          bench_(scenario, directory),
          totals_(totals_of(bench_.plan(), scenario, options.append ? 1 : scenario.executions)) {}

    [[nodiscard]] const Host& host() const { return bench_.host(); }

    [[nodiscard]] PlanPreview preview(const ResultPlace& place) const {
        PlanPreview preview{.scenario = bench_.scenario(),
                            .plan = bench_.plan(),
                            .totals = totals_,
                            .host = bench_.host(),
                            .free_space = room_in(bench_.directory()).bytes,
                            .warnings = {}};
        const auto foresee = [&preview](const char* code, const std::function<void()>& check) {
            try {
                check();
            } catch (const InputError& error) {
                preview.warnings.push_back(
                    {.code = code, .message = fmt::format("A run would be refused: {}", error.what())});
            }
        };
        if (uses_storage(bench_.scenario())) {
            foresee("not_writable", [&] { blaming_input([&] { bench_.directory().check_writable(); }); });
        }
        foresee("no_room", [&] { check_room(bench_.plan(), bench_.experiment()); });
        foresee("not_allowed", [&] { apply_scheduling(bench_.scenario()); });
        foresee("bad_out", [&] { check_place(place); });
        return preview;
    }

    /// Does all that can refuse the run, and stores nothing. Throws InputError.
    void prepare(const ResultPlace& place) {
        place_ = place;
        header_ = bench_.begin_result(place.label);
        how_ = {.append = options_.append, .keep = options_.keep};
        check_place(place);
        if (std::optional<ResultWriter> earlier = resume_result(place, header_, how_.notes)) {
            writer_.emplace(std::move(*earlier));
        }
    }

    /// Nothing if it failed, which it has then said.
    std::optional<Report> run() {
        header_.started = timestamp();
        ResultWriter& writer = writer_ ? *writer_ : writer_.emplace(start_result(place_, header_));
        if (const auto& failure = writer.failure()) {
            say("warning: the result will not be stored: " + *failure);
        }
        repeat_warnings(how_.notes.empty() ? header_.notes : how_.notes);
        announce();
        try {
            ProgressBar bar(totals_.trials);
            kept_ = measure(bench_, header_, writer, how_,
                            [&bar](const Progress& progress) { bar.draw(progress); });
        } catch (const std::exception& error) {
            say(error.what());
            if (writer.stored_trials() > 0) {
                say(fmt::format("{} stored; see `fsshare report {}`",
                                counted(writer.stored_trials(), "finished trial"),
                                shell_word(writer.path())));
            } else if (!writer.failure()) {
                say("no trial was finished; " + writer.path() + " has only the set-up and the cause");
            }
            return std::nullopt;
        }
        finished_ = true;
        return analyse(writer.result());
    }

    /// Says what is left of the run. False if something is missing.
    [[nodiscard]] bool conclude() const {
        if (!finished_ || !writer_) return false;
        if (options_.keep) say(kept_.message);
        if (const std::optional<std::string>& failure = writer_->failure()) {
            say(writer_->path().empty() ? "the result was not stored: " + *failure
                                        : fmt::format("the result file has only {}: {}",
                                                      counted(writer_->stored_trials(), "trial"), *failure));
            return false;
        }
        say("the result is stored in " + writer_->path());
        return !kept_.failed;
    }

private:
    void announce() const {
        const Scenario& scenario = bench_.scenario();
        std::string text = counted(totals_.trials, "trial");
        text += uses_storage(scenario)
                    ? fmt::format(" will write {} and read {} in {}", rounded_size(totals_.written),
                                  rounded_size(totals_.read), host().directory)
                    : " will run";
        if (scenario.time_limit) {
            const Seconds limit =
                *scenario.time_limit / static_cast<double>(options_.append ? scenario.executions : 1);
            text += fmt::format("; {} to fit {}",
                                scenario.precision ? "more for precision, or fewer" : "fewer if need be",
                                format_duration(limit));
        }
        say(text);
    }

    const RunCommand& options_;
    Bench bench_;
    PlanTotals totals_;
    ResultPlace place_;
    ResultHeader header_;
    MeasureOptions how_;
    std::optional<ResultWriter> writer_;
    Kept kept_;
    bool finished_ = false;
};

Status run_all(std::deque<DiskRun>& runs, const RunCommand& options) {
    std::vector<Report> reports;
    for (DiskRun& run : runs) {
        // One disk that fails leaves the others their run, but a signal ends all.
        if (!stop_was_asked()) {
            if (std::optional<Report> report = run.run()) reports.push_back(std::move(*report));
        }
    }
    // What is said after the report is said even if the report cannot be printed.
    Status status = attempt([&] {
        if (reports.size() > 1) show(compare(reports), options.format);
        if (reports.size() == 1) show(reports.front(), options.format, options.details);
    });
    for (const DiskRun& run : runs) {
        if (!run.conclude()) status = Status::failed;
    }
    return status;
}

}  // namespace

Status execute(const RunCommand& options) {
    if (options.append && !options.out) {
        throw InputError("--append needs --out, to name the result that it adds to");
    }
    const Scenario scenario = load(find_scenario(options.scenario), options.overrides);
    if (options.directories.size() > 1 && !uses_storage(scenario)) {
        throw InputError("this scenario uses no disk, so there are none to compare; leave --dir out");
    }
    std::deque<DiskRun> runs;
    std::vector<Host> hosts;
    for (const std::string& directory :
         options.directories.empty() ? std::vector<std::string>{"."} : options.directories) {
        hosts.push_back(runs.emplace_back(scenario, directory, options).host());
    }
    const std::vector<ResultPlace> places = places_for(options, scenario.name, hosts);
    if (options.dry_run) {
        PlanPreviews previews;
        for (std::size_t index = 0; index < runs.size(); ++index) {
            previews.add(runs[index].preview(places[index]));
        }
        show(previews, options.format);
        return Status::done;
    }
    apply_scheduling(scenario);
    Claims claims;
    for (const Host& host : hosts) {
        if (uses_storage(scenario)) claims.claim(host.directory);
    }
    for (std::size_t index = 0; index < runs.size(); ++index) runs[index].prepare(places[index]);
    return run_all(runs, options);
}

}  // namespace fsshare::cli
