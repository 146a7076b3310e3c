#include "fsshare/experiments/files/fio_job_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/new_file.hpp"
#include "fsshare/render/json_stream.hpp"

namespace fsshare::files {

ExportedJobs write_job_files(const std::vector<FioJob>& jobs, const std::string& directory) {
    const File folder = blaming_input(
        [&] {
            if (::mkdir(directory.c_str(), 0777) != 0 && errno != EEXIST) {
                throw SystemError(errno, "cannot create the directory for the jobs");
            }
            return File::open(directory, O_RDONLY | O_DIRECTORY);
        },
        "choose another with --out");
    for (const FioJob& job : jobs) check_new_file(folder.path_of(job.name));

    ExportedJobs written;
    try {
        for (const FioJob& job : jobs) {
            const File file = folder.open_entry(job.name, O_WRONLY | O_CREAT | O_EXCL, 0666);
            written.paths.push_back(file.name());
            file.write(job.text);
        }
    } catch (const SystemError&) {
        // Half a job file would still run, and measure something else.
        for (const std::string& path : written.paths) ::unlink(path.c_str());
        throw;
    }
    return written;
}

doc::Document document_of(const ExportedJobs& jobs) {
    doc::Table table{.columns = {{.title = "", .align = doc::Align::left}}, .rows = {}};
    for (const std::string& path : jobs.paths) table.rows.push_back({{.text = path}});
    return {table};
}

std::string json_text_of(const ExportedJobs& jobs) {
    std::string text;
    const TextSink sink = [&text](std::string_view part) { text += part; };
    JsonStream json(sink);
    json.object({}, [&] {
        json.text("format", "fsshare-fio-jobs");
        json.value("version", std::uint64_t{1});
        json.objects("jobs", jobs.paths, [&json](const std::string& path) { json.path("path", path); });
    });
    return text;
}

}  // namespace fsshare::files
