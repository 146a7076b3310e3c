#include <fmt/format.h>

#include <cstdlib>
#include <functional>
#include <thread>

#include "fsshare/base/error.hpp"
#include "fsshare/base/version.hpp"
#include "fsshare/cluster/session.hpp"
#include "fsshare/driver/planned_run.hpp"
#include "fsshare/os/signals.hpp"
#include "how_many_command.hpp"
#include "run_command.hpp"
#include "terminal.hpp"

namespace {

using namespace fsshare;
using namespace fsshare::cli;
using cluster::World;

/// What one rank was asked, before it is known that the others were asked the same.
struct Call {
    /// For --help and --version.
    std::optional<std::string> text;
    RunOptions options;
    /// Of `how-many`.
    std::optional<Texts> works;
    std::optional<LoadedRun> run;
    std::unique_ptr<cluster::Session> session;
};

struct MpiRunCommand : RunOptions {
    Call* call = nullptr;
};

Status execute(const MpiRunCommand& command) {
    command.call->options = static_cast<const RunOptions&>(command);
    return Status::done;
}

struct MpiHowManyCommand : MpiRunCommand {
    Texts places;
    Texts works;
};

Status execute(const MpiHowManyCommand& command) {
    RunOptions& options = command.call->options = static_cast<const RunOptions&>(command);
    options.directories.insert(options.directories.begin(), command.places.begin(), command.places.end());
    command.call->works = command.works;
    return Status::done;
}

LoadedRun load_call(const Call& call) {
    if (!call.works) return load_run(call.options);
    return {.text = {.name = "how-many", .origin = {}, .toml = join(*call.works, ",")},
            .scenario = how_many_clients_scenario(*call.works, call.options.overrides),
            .request = static_cast<const RunRequest&>(call.options)};
}

void read_arguments(Call& call, std::span<const char* const> arguments) {
    CLI::App app("Runs a scenario with each rank of MPI as a client of one shared file system.",
                 "fsshare-mpi");
    app.set_version_flag("--version", std::string("fsshare-mpi ") + tool_version());
    app.require_subcommand(1);
    Command chosen;
    Subcommand<MpiRunCommand> run(app, chosen, "run", "As `fsshare run`; fsshare reads the result");
    run.options().call = &call;
    declare_run_options(run);
    Subcommand<MpiHowManyCommand> how_many(app, chosen, "how-many",
                                           "Find how many clients at once read and write the most");
    how_many.options().call = &call;
    declare_how_many_options(how_many);
    app.footer("Start with: mpirun -n 4 fsshare-mpi run cluster/clients --dir SHARED_DIRECTORY");
    try {
        app.parse(guarded(arguments));
        chosen();
    } catch (const CLI::CallForHelp&) {
        call.text = app.help();
    } catch (const CLI::CallForVersion& version) {
        call.text = std::string(version.what()) + "\n";
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see `fsshare-mpi run --help`");
    }
}

/// Collective: if the step fails on any rank, it throws InputError on all.
void on_every_rank(World& world, const std::function<void()>& step) {
    std::optional<std::string> own;
    try {
        step();
    } catch (const std::exception& error) {
        if (world.is_broken() || signal_asked_to_stop()) throw;
        own = error.what();
    }
    if (const auto failure = world.first_failure(own))
        throw InputError(failure->rank == 0 ? failure->message : world.blame(*failure));
}

void require_same(World& world, const std::string& own, const char* what) {
    const bool is_same = world.broadcast(own) == own;
    on_every_rank(world, [&] {
        if (!is_same) throw InputError(fmt::format("its {} not the same as on rank 0", what));
    });
}

/// All that decides the work, but not where each rank finds the directories.
std::string work_in(const Call& call) {
    if (!call.run) return "";
    const RunOptions& options = call.options;
    std::vector<std::string> parts{call.run->text.toml, options.measure.value_or(""),
                                   std::to_string(std::max<std::size_t>(options.directories.size(), 1))};
    for (const auto* list : {&options.overrides, &options.names, &options.baseline, &options.variant})
        parts.push_back(join(*list, "\n"));
    return join(parts, "\f");
}

Status take_part(World& world, Call& call, std::span<const char* const> arguments) {
    require_same(world, tool_version(), "version of fsshare-mpi is");
    on_every_rank(world, [&] {
        read_arguments(call, arguments);
        if (call.text) return;
        LoadedRun& run = call.run.emplace(load_call(call));
        run.scenario = cluster::for_ranks(std::move(run.scenario), world.size());
        world.set_timeout(run.scenario.client_timeout);
        if (!call.options.dry_run) apply_scheduling(run.scenario);
        call.session = std::make_unique<cluster::Session>(world, run.scenario, run.request.directories);
    });
    require_same(world, work_in(call), "scenario, or the options that change it, are");
    if (!call.run) {
        if (world.rank() == 0) print(call.text.value_or(""));
        return Status::done;
    }
    if (world.rank() != 0) {
        call.session->follow();
        return Status::done;
    }
    call.run->request.make_experiment = call.session->experiment_maker();
    const Status status = status_of([&call, &run = *call.run] {
        return run_and_report(std::move(run.scenario), std::move(run.request), call.options);
    });
    if (!signal_asked_to_stop() && !world.is_broken()) call.session->dismiss();
    return status;
}

/// Rank 0 alone speaks and has a status, or the launcher would end it before it is done.
Status run_on_this_rank(std::span<const char* const> arguments) {
    World world;
    catch_stop_signals();
    const Status status = status_of([&] {
        Call call;
        try {
            return take_part(world, call, arguments);
        } catch (const InputError&) {
            if (world.rank() == 0) throw;
            return Status::done;
        }
    });
    // A launcher kills all ranks as soon as one has died, and rank 0 has the result and the folder to see to.
    if (signal_asked_to_stop() && world.rank() != 0) std::this_thread::sleep_for(std::chrono::seconds(3));
    die_if_asked();
    if (world.is_broken() || (world.rank() != 0 && status != Status::done))
        World::abort(static_cast<int>(Status::failed));
    return status;
}

}  // namespace

int main(int count, char** arguments) {
    occupy_standard_streams();
    ignore_file_size_signal();
    // mpirun gives a rank a terminal of no size, even when its own output goes to a file.
    // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet
    ::setenv("NO_COLOR", "1", 1);
    ::setenv("TERM", "dumb", 1);
    // NOLINTEND(concurrency-mt-unsafe)
    const std::span<const char* const> words(arguments, static_cast<std::size_t>(count));
    return static_cast<int>(
        status_of([&] { return run_on_this_rank(words.subspan(words.empty() ? 0 : 1)); }));
}
