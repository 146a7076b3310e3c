#include <fmt/format.h>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/views/plan_view.hpp"
#include "fsshare/views/report_view.hpp"
#include "measure.hpp"
#include "progress_bar.hpp"
#include "result_path.hpp"
#include "scenario_source.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

/// Of the executions that this call runs.
PlanTotals totals_for(const Bench& bench, const RunCommand& options) {
    return totals_of(bench.plan(), bench.scenario(), options.append ? 1 : bench.scenario().executions);
}

Status preview(const Bench& bench, const RunCommand& options) {
    PlanPreview preview{.scenario = bench.scenario(),
                        .plan = bench.plan(),
                        .totals = totals_for(bench, options),
                        .host = bench.host(),
                        .free_space = room_in(bench.directory()).bytes,
                        .warnings = {}};
    const auto foresee = [&preview](const char* code, const std::function<void()>& check) {
        try {
            check();
        } catch (const InputError& error) {
            preview.warnings.push_back(
                {.code = code, .message = fmt::format("A run would be refused: {}", error.what())});
        }
    };
    foresee("not_writable", [&] { blaming_input([&] { bench.directory().check_writable(); }); });
    foresee("no_room", [&] { check_room(bench.plan(), bench.experiment()); });
    foresee("not_allowed", [&] { apply_scheduling(bench.scenario()); });
    if (const auto& out = options.out; out && !options.append) {
        foresee("bad_out", [&path = *out] { check_new_file(path); });
    }
    show(preview, options.format);
    return Status::done;
}

void announce(const Bench& bench, const PlanTotals& totals) {
    const Scenario& scenario = bench.scenario();
    std::string text =
        fmt::format("{} will write {} and read {} in {}", counted(totals.trials, "trial"),
                    rounded_size(totals.written), rounded_size(totals.read), bench.host().directory);
    if (scenario.time_limit) {
        text += fmt::format("; {} to fit {}",
                            scenario.precision ? "more for precision, or fewer" : "fewer if need be",
                            format_duration(*scenario.time_limit));
    }
    say(text);
}

Status run(Bench& bench, const RunCommand& options) {
    apply_scheduling(bench.scenario());
    const ResultHeader header = bench.begin_result(options.label);
    MeasureOptions how{.append = options.append, .keep = options.keep};
    ResultWriter writer =
        options.append ? resume_result(options, header, how.notes) : start_result(options.out, header);
    for (const Note& note : how.notes.empty() ? header.notes : how.notes) say("warning: " + note.message);

    const PlanTotals totals = totals_for(bench, options);
    announce(bench, totals);
    Kept kept;
    try {
        ProgressBar bar(totals.trials);
        kept = measure(bench, header, writer, how, [&bar](const Progress& progress) { bar.draw(progress); });
    } catch (const std::exception& error) {
        say(error.what());
        if (writer.stored_trials() > 0) {
            say(fmt::format("{} stored; see `fsshare report {}`",
                            counted(writer.stored_trials(), "finished trial"), shell_word(writer.path())));
        }
        return Status::failed;
    }

    // What is said after the report is said even if the report cannot be printed.
    const Status status = attempt([&] { show(analyse(writer.result()), options.format, options.details); });
    if (options.keep) say(kept.message);
    if (const std::optional<std::string>& failure = writer.failure()) {
        say(fmt::format("the result file has only {}: {}", counted(writer.stored_trials(), "trial"),
                        *failure));
        return Status::failed;
    }
    say("the result is stored in " + writer.path());
    return kept.failed ? Status::failed : status;
}

}  // namespace

Status execute(const RunCommand& options) {
    if (options.append && !options.out) {
        throw InputError("--append needs --out, to name the result that it adds to");
    }
    Bench bench(load(find_scenario(options.scenario), options.overrides), options.directory);
    return options.dry_run ? preview(bench, options) : run(bench, options);
}

}  // namespace fsshare::cli
