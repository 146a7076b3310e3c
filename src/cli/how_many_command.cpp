#include "how_many_command.hpp"

#include <fmt/format.h>
#include <filesystem>
#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/os/file.hpp"
#include "line_options.hpp"

namespace fsshare::cli {
namespace {

struct HowManyCommand : RunRequest, HowManyRequest, RunOutput {
    std::vector<std::string> places;
    std::vector<std::string> overrides;
};

/// The result would then be written among those files.
bool is_working_inside(const std::string& path) {
    const std::optional<std::string> real = real_path(path);
    return real && (real_path(".").value_or("") + "/").starts_with(*real == "/" ? *real : *real + "/");
}

Status execute(const HowManyCommand& command) {
    RunRequest request = static_cast<const RunRequest&>(command);
    request.directories.insert(request.directories.begin(), command.places.begin(), command.places.end());
    if (command.files) {
        if (!request.directories.empty())
            throw InputError("--files reads where the files are, so it takes no directory");
        if (command.files->empty()) throw InputError("--files: the path is empty");
        commands::LineOptions where;
        where.cold = {*command.files};
        request.directories = {directory_to_watch(where)};
        if (!request.out && is_working_inside(*command.files)) {
            request.out = std::filesystem::temp_directory_path() /
                          fmt::format("fsshare-how-many-{:08x}.jsonl", draw_number());
        }
    }
    if (command.line && request.directories.empty()) request.directories = {directory_to_watch(command)};
    return run_and_report(how_many_scenario(command, command.overrides), std::move(request), command);
}

}  // namespace

void declare_how_many(CLI::App& app, Command& chosen) {
    Subcommand<HowManyCommand> how_many(
        app, chosen, "how-many",
        "Find how many readers or writers at once are best, or how many keep up with a rate");
    declare_how_many_options(how_many);
    how_many.option("--files", &HowManyCommand::files, "PATH",
                    "Read your own files there instead of test files, and write nothing");
    how_many.option("--rate", &HowManyCommand::rate, "RATE",
                    "Find the most streams that each keep up with so many bytes a second, such as 2MiB/s");
    how_many.option("--command", &HowManyCommand::line, "COMMAND",
                    "Find the best $N for this line; use single quotes");
    declare_line_options(how_many);
}

}  // namespace fsshare::cli
