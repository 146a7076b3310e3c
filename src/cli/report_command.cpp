#include "fsshare/base/error.hpp"
#include "fsshare/inputs/stored.hpp"
#include "fsshare/layout/selection.hpp"
#include "fsshare/report/output.hpp"
#include "layout_output.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct ReportCommand : ViewFlags {
    std::string path;
    std::optional<std::string> only;
    ReportDetails details;
};

Status execute(const ReportCommand& command) {
    Stored stored = read_stored(command.path);
    if (stored.snapshot) {
        refuse_details(command.details, command.path);
        if (command.only) narrow(stored.snapshot->layout, *command.only);
        const Exclusions exclusions(command.exclude);
        exclude(stored.snapshot->layout, exclusions);
        warn_if_nothing_is_excluded(stored.snapshot->layout, exclusions);
        return show_layout(stored.snapshot->layout, layout_options(command, stored.snapshot->options),
                           command.format);
    }
    refuse_view_flags(command, command.path);
    if (command.only) {
        throw InputError(
            "only a snapshot can be narrowed to a path; to see two results, use `fsshare compare`");
    }
    if (const std::optional<Report>& report = stored.report) {
        check_details(command.details, *report->rules, report->published.has_value(), command.path);
        show(*report, command.format, for_output(command.details, {command.path}));
    }
    if (!stored.damaged) return Status::done;
    say(command.path + " has damaged lines, which the report leaves out");
    return Status::failed;
}

}  // namespace

void declare_report(CLI::App& app, Command& chosen) {
    Subcommand<ReportCommand> report(app, chosen, "report", "Print a stored result, report or snapshot");
    report
        .option("FILE", &ReportCommand::path, "",
                "A result, a JSON report, a snapshot, or a published table's name")
        ->required();
    report.option("PATH", &ReportCommand::only, "", "Of a snapshot, show only this file or directory");
    declare_details(report);
    declare_view(report, true);
}

}  // namespace fsshare::cli
