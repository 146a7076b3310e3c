#include <fmt/format.h>
#include <unistd.h>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/files/fio_export.hpp"
#include "fsshare/views/export_view.hpp"
#include "kinds.hpp"
#include "output.hpp"
#include "result_path.hpp"
#include "scenario_source.hpp"

namespace fsshare::cli {

Status execute(const ExportCommand& command) {
    const Scenario scenario = load(find_scenario(command.scenario), command.overrides);
    if (!uses_storage(scenario)) throw InputError("fio can run only scenarios of the kind files");
    const files::FioExport exported = files::export_to_fio(scenario);
    if (exported.jobs.empty()) throw InputError("no trial is possible: " + join(exported.left_out, "; "));

    const File folder = blaming_input(
        [&] {
            if (::mkdir(command.out.c_str(), 0777) != 0 && errno != EEXIST) {
                throw SystemError(errno, "cannot create the directory for the jobs");
            }
            return File::open(command.out, O_RDONLY | O_DIRECTORY);
        },
        "choose another with --out");
    for (const files::FioJob& job : exported.jobs) check_new_file(folder.path_of(job.name));

    ExportedJobs written;
    try {
        for (const files::FioJob& job : exported.jobs) {
            const File file = folder.open_entry(job.name, O_WRONLY | O_CREAT | O_EXCL, 0666);
            written.paths.push_back(file.name());
            file.write(job.text);
        }
    } catch (const SystemError&) {
        // Half a job file would still run, and measure something else.
        for (const std::string& path : written.paths) ::unlink(path.c_str());
        throw;
    }
    for (const std::string& reason : exported.left_out) say("warning: some arms have no job: " + reason);
    show_plain(written, command.format);
    return Status::done;
}

}  // namespace fsshare::cli
