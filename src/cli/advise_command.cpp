#include "fsshare/advise/adviser.hpp"
#include "fsshare/advise/output.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct AdviseCommand : AdviceRequest {
    Format format = Format::text;
};

Status execute(const AdviseCommand& command) {
    ProgressBar bar;
    show(measure_and_advise(command, bar), command.format);
    return Status::done;
}

}  // namespace

void declare_advise(CLI::App& app, Command& chosen) {
    Subcommand<AdviseCommand> advise(app, chosen, "advise",
                                     "Measure a disk's model and the remedies, and say what to do");
    advise.option("DIR", &AdviseCommand::directory, "",
                  "Where the test files go (default: the working directory)");
    advise
        .option("--set", &AdviseCommand::overrides, "KEY=VALUE",
                "Replace a run or workload key, such as time_limit or block_size")
        ->allow_extra_args(false);
}

}  // namespace fsshare::cli
