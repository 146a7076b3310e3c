#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/files/fio_export.hpp"
#include "fsshare/experiments/files/fio_job_files.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct ExportCommand {
    std::string scenario;
    std::string out;
    std::vector<std::string> overrides;
    Format format = Format::text;
};

Status execute(const ExportCommand& command) {
    const Scenario scenario = load(find_scenario(command.scenario), command.overrides);

    const files::FioExport exported = files::export_to_fio(scenario);
    if (exported.jobs.empty()) throw InputError("no trial is possible: " + join(exported.left_out, "; "));

    const files::ExportedJobs written = files::write_job_files(exported.jobs, command.out);
    for (const std::string& reason : exported.left_out) say("warning: some arms have no job: " + reason);
    show_plain(written, command.format);
    return Status::done;
}

}  // namespace

void declare_export(CLI::App& app, Command& chosen) {
    Subcommand<ExportCommand> exporter(app, chosen, "export-fio",
                                       "Write a fio job for each distinct trial of a scenario",
                                       Formats::text_and_json);
    declare_scenario(exporter)->required();
    exporter.option("--out", &ExportCommand::out, "DIR", "Where the job files go")->required();
}

}  // namespace fsshare::cli
