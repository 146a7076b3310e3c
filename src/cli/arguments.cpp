#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "self_description.hpp"
#include "terminal.hpp"
#include "version.hpp"

namespace fsshare::cli {
namespace {

using Command = std::function<Status()>;

/// In the order of `Format`.
const std::vector<std::string>& all_formats() {
    static const std::vector<std::string> names{"text", "json", "csv", "markdown", "html"};
    return names;
}

template <typename Options>
std::vector<std::string> formats_of() {
    constexpr bool plain = std::is_same_v<Options, DoctorCommand> ||
                           std::is_same_v<Options, ScenariosCommand> ||
                           std::is_same_v<Options, ExportCommand> || std::is_same_v<Options, PagesCommand>;
    return {all_formats().begin(), plain ? all_formats().begin() + 2 : all_formats().end()};
}

Format parse_format(const std::string& written, const std::vector<std::string>& choices) {
    const std::string word = normal_word(written);
    const auto found = std::ranges::find(choices, word == "md" ? "markdown" : word);
    if (found == choices.end()) {
        throw InputError("--format: " + in_quotes(written) + " is not a choice; " +
                         suggestion(word, choices));
    }
    return static_cast<Format>(found - choices.begin());
}

/// In the order that CLI11 wants. It would split a path like `[a,b]` into a list, so such a word gets a NUL.
std::vector<std::string> guarded(std::span<const char* const> arguments) {
    std::vector<std::string> words(arguments.rbegin(), arguments.rend());
    for (std::string& word : words) {
        if (word.starts_with('[')) word += '\0';
    }
    return words;
}

std::string unguarded(std::string word) {
    if (word.ends_with('\0')) word.pop_back();
    return word;
}

/// Declares one subcommand, which fills in its options and becomes `chosen` when it is named.
template <typename Options>
class Subcommand {
public:
    Subcommand(CLI::App& parent, Command& chosen, const std::string& name, const std::string& help)
        : app_(parent.add_subcommand(name, help)) {
        app_->callback([&chosen, options = options_] { chosen = [options] { return execute(*options); }; });
        app_->add_option_function<std::string>(
                "--format",
                [options = options_](const std::string& word) {
                    options->format = parse_format(word, formats_of<Options>());
                },
                listed(formats_of<Options>(), "or") + " (default: text)")
            ->type_name("FORMAT");
    }

    template <typename Member, typename Owner>
    CLI::Option* option(const std::string& name, Member Owner::* member, const std::string& value,
                        const std::string& help) {
        CLI::Option* added = nullptr;
        if constexpr (std::is_same_v<Member, std::optional<std::string>>) {
            const auto store = [options = options_, member](const std::string& text) {
                (*options).*member = text;
            };
            added = app_->add_option_function<std::string>(name, store, help);
        } else {
            added = app_->add_option(name, (*options_).*member, help);
        }
        return added->type_name(value)->transform(unguarded);
    }

    [[nodiscard]] Options& options() const { return *options_; }

    template <typename Owner>
    void flag(const std::string& name, bool Owner::* member, const std::string& help) {
        flag(name, (*options_).*member, help);
    }

    void flag(const std::string& name, bool& value, const std::string& help) {
        app_->add_flag(name, value, help);
    }

private:
    std::shared_ptr<Options> options_ = std::make_shared<Options>();
    CLI::App* app_;
};

template <typename Options>
void declare_details(Subcommand<Options>& command) {
    ReportDetails& details = command.options().details;
    command.flag("--latency", details.latency, "Show every arm's percentiles of latency");
    command.flag("--spread", details.spread, "Show every arm's mean, deviation and coefficient of variation");
}

template <typename Options>
void declare_scenario(Subcommand<Options>& command) {
    command
        .option("SCENARIO", &Options::scenario, "", "A TOML file, or a name that `fsshare scenarios` lists")
        ->required();
    command
        .option("--set", &Options::overrides, "KEY=VALUE",
                "Replace a run or workload key; commas make a list")
        ->allow_extra_args(false);
}

void declare_export(CLI::App& app, Command& chosen) {
    Subcommand<ExportCommand> exporter(app, chosen, "export-fio",
                                       "Write a fio job for each distinct trial of a scenario");
    declare_scenario(exporter);
    exporter.option("--out", &ExportCommand::out, "DIR", "Where the job files go")->required();
}

void declare_run(CLI::App& app, Command& chosen) {
    Subcommand<RunCommand> run(app, chosen, "run",
                               "Run a scenario, store its trials and print its slowdown tables");
    declare_scenario(run);
    run.option("--dir", &RunCommand::directories, "DIR",
               "Where the test files go (default: the working directory); repeat it to compare disks")
        ->allow_extra_args(false);
    run.option("--label", &RunCommand::labels, "NAME",
               "What to call each disk (default: device and file system)")
        ->allow_extra_args(false);
    run.option("--out", &RunCommand::out, "PATH",
               "The result file, or a folder for several disks (default: a new file in fsshare-results/)");
    run.flag("--keep", &RunCommand::keep, "Leave the last trial's files in place, and say where");
    run.flag("--append", &RunCommand::append, "Add one execution to the result that --out names");
    declare_details(run);
    run.flag("--dry-run", &RunCommand::dry_run, "Show the cells, the bytes and the space needed, and stop");
}

template <typename Options>
void declare_view(Subcommand<Options>& command, bool with_extents) {
    if (with_extents) command.flag("--extents", &ViewFlags::extents, "List every file's extents");
    command.flag("--map", &ViewFlags::map, "Draw the disk, with a letter for each file");
    command.option("--top", &ViewFlags::top, "N", "How many of the worst files to list (default: 10)");
    command.option("--seek", &ViewFlags::seek, "TIME", "The model's seek time (default: 8ms)");
    command.option("--speed", &ViewFlags::speed, "SIZE",
                   "What the model reads in a second (default: 150MiB)");
}

void declare_report(CLI::App& app, Command& chosen) {
    Subcommand<ReportCommand> report(app, chosen, "report", "Print a stored result, report or snapshot");
    report
        .option("FILE", &ReportCommand::path, "",
                "A result, a JSON report, a snapshot, or a published table's name")
        ->required();
    declare_details(report);
    declare_view(report, true);
}

void declare_layout(CLI::App& app, Command& chosen) {
    Subcommand<ScanCommand> layout(app, chosen, "layout",
                                   "Show which files are in pieces, next to what, and at what cost");
    layout
        .option("PATH", &ScanCommand::paths, "", "Files and directories, or with --image one image or device")
        ->required();
    layout.flag("--image", &ScanCommand::image,
                "Look inside an ext2, ext3 or ext4 image or unmounted device");
    layout.option("--partition", &ScanCommand::partition, "N",
                  "Which one, if the image has several ext partitions");
    layout.flag("--sync", &ScanCommand::sync, "Place data that still waits in memory first");
    layout.flag("--no-free-space", &ScanCommand::no_free_space,
                "Skip a mounted file system's free runs; slow on a large disk");
    declare_view(layout, true);
    layout.option("--out", &ScanCommand::out, "FILE", "Store a snapshot for `report` and `compare`");
    layout.option("--fail-above", &ScanCommand::fail_above, "FRAGMENTS",
                  "Exit with status 3 if a file has more");
}

void declare_compare(CLI::App& app, Command& chosen) {
    Subcommand<CompareCommand> compare(
        app, chosen, "compare", "Put results side by side, or show what changed between two snapshots");
    compare
        .option("FILE", &CompareCommand::paths, "",
                "Results, reports or published tables, the reference first; or two snapshots")
        ->required();
    declare_view(compare, false);
    compare.option("--fail-above", &CompareCommand::fail_above, "LIMIT",
                   "Exit with status 3 if a slowdown is surely that many percent higher, or a changed file "
                   "has more fragments");
}

void declare_watch(CLI::App& app, Command& chosen, const std::vector<std::string>& command) {
    Subcommand<WatchCommand> watch(
        app, chosen, "watch", "Run a command and show the fragments that it left: watch DIR -- COMMAND...");
    watch.option("DIR", &WatchCommand::directory, "", "The directory to look at, before and after")
        ->required();
    declare_view(watch, false);
    watch.option("--fail-above", &WatchCommand::fail_above, "FRAGMENTS",
                 "Exit with status 3 if an added or changed file has more");
    watch.options().command = command;
}

void declare_scenarios(CLI::App& app, Command& chosen) {
    Subcommand<ScenariosCommand> scenarios(app, chosen, "scenarios",
                                           "List the shipped scenarios, or print one");
    scenarios.option("NAME", &ScenariosCommand::name, "", "The scenario to print, as a start for your own");
}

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

void declare_pages(CLI::App& app, Command& chosen) {
    Subcommand<PagesCommand> pages(app, chosen, "pages",
                                   "Show how a buffer's pages lie against a processor cache; needs root");
    pages.option("SIZE", &PagesCommand::size, "", "The buffer's size, such as 1MiB or L2")->required();
    pages.option("--level", &PagesCommand::level, "N", "The cache's level (default: 2)");
    pages.option("--pages", &PagesCommand::pages, "KIND", "default, huge, coloured or bin_hopping");
    pages.flag("--penalty", &PagesCommand::penalty,
               "Time several placements, and estimate what a miss costs");
}

void declare_doctor(CLI::App& app, Command& chosen) {
    Subcommand<DoctorCommand> doctor(app, chosen, "doctor",
                                     "Look for what would disturb a measurement; changes nothing");
    doctor.option("DIR", &DoctorCommand::directory, "",
                  "Where the test files would go (default: the working directory)");
}

void check_command_name(CLI::App& app, const std::string& written) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands([](CLI::App*) { return true; })) {
        if (command->get_name() == written) return;
        names.push_back(command->get_name());
    }
    if (written.starts_with('-')) return;
    const std::string advice = written.ends_with(".toml") ? "did you mean `fsshare run " + written + "`?"
                                                          : suggestion(written, names);
    throw InputError("unknown command " + in_quotes(written) + "; " + advice);
}

std::vector<CommandHelp> help_of(CLI::App& app) {
    std::vector<CommandHelp> commands;
    for (const CLI::App* declared : app.get_subcommands([](CLI::App*) { return true; })) {
        CommandHelp& command = commands.emplace_back(
            CommandHelp{.name = declared->get_name(), .help = declared->get_description(), .arguments = {}});
        for (const CLI::Option* option : declared->get_options()) {
            if (option == declared->get_help_ptr()) continue;
            const bool has_value = !option->get_positional() && option->get_items_expected_max() > 0;
            command.arguments.push_back({.name = option->get_name(),
                                         .value = has_value ? option->get_type_name() : "",
                                         .help = option->get_description(),
                                         .required = option->get_required(),
                                         .repeats = option->get_expected_max() > 1});
        }
    }
    return commands;
}

Command printing(std::string text) {
    return [text = std::move(text)] {
        print(text);
        return Status::done;
    };
}

}  // namespace

Command parse_arguments(int count, const char* const* arguments) {
    if (count == 2 && std::string_view(arguments[1]) == worker_command) return serve_as_worker;
    CLI::App app("Measures how much slower it is to use several files at once than one after another.",
                 "fsshare");
    app.set_version_flag("--version", "fsshare " FSSHARE_VERSION);
    app.require_subcommand(0, 1);
    bool manual = false;
    std::string shell;
    app.add_flag("--manual", manual, "Print the manual page, in roff");
    app.add_option("--completions", shell, "Print the completions for bash, zsh or fish")->type_name("SHELL");
    Command chosen;
    declare_run(app, chosen);
    declare_layout(app, chosen);
    // The command of `watch` is kept from CLI11, which would read options and lists into it.
    const std::span<const char* const> words(arguments, static_cast<std::size_t>(count));
    const bool watches = count > 1 && std::string_view(words[1]) == "watch";
    const auto divider = watches ? std::ranges::find(words, std::string_view("--")) : words.end();
    declare_watch(app, chosen, {divider == words.end() ? divider : divider + 1, words.end()});
    declare_compare(app, chosen);
    declare_report(app, chosen);
    declare_advise(app, chosen);
    declare_doctor(app, chosen);
    declare_scenarios(app, chosen);
    declare_export(app, chosen);
    declare_pages(app, chosen);
    // Set last, or every subcommand would inherit it.
    app.footer("Start with: fsshare run interleave-32k --dir DIRECTORY");

    if (count > 1) check_command_name(app, arguments[1]);
    try {
        app.parse(guarded({words.begin() + std::min(count, 1), divider}));
    } catch (const CLI::CallForHelp&) {
        return printing(app.help());
    } catch (const CLI::CallForVersion& version) {
        return printing(std::string(version.what()) + "\n");
    } catch (const CLI::ParseError& error) {
        if (watches && divider == words.end()) throw InputError(watch_usage);
        const auto named = app.get_subcommands();
        const std::string command = named.empty() ? "" : named.front()->get_name() + " ";
        throw InputError(std::string(error.what()) + "; see `fsshare " + command + "--help`");
    }
    if (manual) return printing(manual_page(help_of(app)));
    if (!shell.empty()) return printing(completions(shell, help_of(app)));
    if (chosen) return chosen;
    return [help = app.help()] {
        print_aside(help);
        return Status::wrong_input;
    };
}

}  // namespace fsshare::cli
