#include <fmt/format.h>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/experiment.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/views/plan_view.hpp"
#include "fsshare/views/report_view.hpp"
#include "progress_bar.hpp"
#include "result_path.hpp"
#include "scenario_source.hpp"
#include "terminal.hpp"
#include "version.hpp"

namespace fsshare::cli {
namespace {

/// O_DIRECTORY refuses a file or a device before it is opened.
File open_target(const std::string& path) {
    return blaming_input([&] { return File::open(real_path(path).value_or(path), O_RDONLY | O_DIRECTORY); },
                         "--dir takes a directory on the file system to measure");
}

class Benchmark {
public:
    explicit Benchmark(const RunCommand& options)
        : options_(options),
          scenario_(load(find_scenario(options.scenario), options.overrides)),
          directory_(open_target(options.directory)),
          host_(describe_host(directory_)),
          experiment_(files::make_experiment(directory_, host_)) {
        catch_stop_signals();  // planning may try things on a scratch file
        plan_ = make_plan(scenario_, *experiment_);
    }

    [[nodiscard]] Status preview() const {
        PlanPreview preview{.scenario = scenario_,
                            .plan = plan_,
                            .host = host_,
                            .free_space = room_in(directory_).bytes,
                            .warnings = {}};
        const auto foresee = [&preview](const char* code, const std::function<void()>& check) {
            try {
                check();
            } catch (const InputError& error) {
                preview.warnings.push_back(
                    {.code = code, .message = fmt::format("A run would be refused: {}", error.what())});
            }
        };
        foresee("not_writable", [this] { blaming_input([this] { directory_.check_writable(); }); });
        foresee("no_room", [this] { check_room(plan_, *experiment_); });
        if (const auto& out = options_.out) foresee("bad_out", [&path = *out] { check_new_file(path); });
        show(preview, options_.format);
        return Status::done;
    }

    Status run() {
        ResultWriter writer = begin();
        std::unique_ptr<Fixture> last;
        try {
            last = measure(writer);
        } catch (const std::exception& error) {
            say(error.what());
            writer.add(Ending{.cause = error.what()});
            if (writer.stored_trials() > 0) {
                say(fmt::format("{} stored; see `fsshare report {}`",
                                counted(writer.stored_trials(), "finished trial"),
                                shell_word(writer.path())));
            }
            return Status::failed;
        }
        writer.add(Ending{});
        if (!options_.keep) last.reset();

        // What is said after the report is said even if the report cannot be printed.
        Status status = attempt([&] { show(analyse(writer.result()), options_.format, options_.latency); });
        if (last && attempt([&] { say("kept " + last->keep()); }) != Status::done) {
            status = Status::failed;
        }
        if (const std::optional<std::string>& failure = writer.failure()) {
            say(fmt::format("the result file has only {}: {}", counted(writer.stored_trials(), "trial"),
                            *failure));
            return Status::failed;
        }
        say("the result is stored in " + writer.path());
        return status;
    }

private:
    ResultWriter begin() {
        std::vector<const Workload*> setups;
        std::vector<const Workload*> actions;
        for (const Setup& setup : plan_.setups) {
            setups.push_back(&setup.workload);
            for (const TrialId trial : setup.actions) actions.push_back(&plan_.trials[trial].workload);
        }
        const std::vector<Note> notes = experiment_->begin(setups, actions);
        check_room(plan_, *experiment_);
        ResultWriter writer =
            start_result(options_.out, {.tool_version = FSSHARE_VERSION,
                                        .label = options_.label.value_or(default_label(host_)),
                                        .started = timestamp(),
                                        .scenario = scenario_,
                                        .pairings = plan_.pairings,
                                        .host = host_,
                                        .notes = notes});
        for (const Note& note : notes) say("warning: " + note.message);
        return writer;
    }

    std::unique_ptr<Fixture> measure(ResultWriter& writer) {
        const PlanTotals totals = totals_of(plan_, scenario_);
        say(fmt::format("{} will write {} and read {} in {}", counted(totals.trials, "trial"),
                        rounded_size(totals.written), rounded_size(totals.read), host_.directory));
        ProgressBar bar(totals.trials);
        return run_plan(
            plan_, scenario_, *experiment_,
            {.before_step = [&bar](const Progress& progress) { bar.draw(progress); },
             .after_trial = [&writer](const TrialRecord& trial) { writer.add(trial); },
             .after_inspection = [&writer](const Inspection& inspection) { writer.add(inspection); }});
    }

    const RunCommand& options_;
    Scenario scenario_;
    File directory_;
    Host host_;
    std::unique_ptr<Experiment> experiment_;
    Plan plan_;
};

}  // namespace

Status execute(const RunCommand& options) {
    Benchmark benchmark(options);
    return options.dry_run ? benchmark.preview() : benchmark.run();
}

}  // namespace fsshare::cli
