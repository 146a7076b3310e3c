#include <CLI/CLI.hpp>

#include <map>
#include <memory>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "terminal.hpp"
#include "version.hpp"

namespace fsshare::cli {
namespace {

using Command = std::function<Status()>;

Format parse_format(const std::string& written) {
    const std::string word = normal_word(written);
    if (word == "text") return Format::text;
    if (word == "json") return Format::json;
    throw InputError("--format: " + in_quotes(written) + " is not a choice; " +
                     suggestion(word, {"text", "json"}));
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
                [options = options_](const std::string& word) { options->format = parse_format(word); },
                "text (the default) or json")
            ->type_name("FORMAT");
    }

    template <typename Member>
    CLI::Option* option(const std::string& name, Member Options::* member, const std::string& value,
                        const std::string& help) {
        if constexpr (std::is_same_v<Member, std::optional<std::string>>) {
            const auto store = [options = options_, member](const std::string& text) {
                (*options).*member = text;
            };
            return app_->add_option_function<std::string>(name, store, help)->type_name(value);
        } else {
            return app_->add_option(name, (*options_).*member, help)->type_name(value);
        }
    }

    void flag(const std::string& name, bool Options::* member, const std::string& help) {
        app_->add_flag(name, (*options_).*member, help);
    }

private:
    std::shared_ptr<Options> options_ = std::make_shared<Options>();
    CLI::App* app_;
};

void declare_run(CLI::App& app, Command& chosen) {
    Subcommand<RunOptions> run(app, chosen, "run",
                               "Run a scenario, store its trials and print its slowdown tables");
    run.option("SCENARIO", &RunOptions::scenario, "", "A TOML file, or a name that `fsshare scenarios` lists")
        ->required();
    run.option("--dir", &RunOptions::directory, "DIR",
               "Where the test files go (default: the working directory)");
    run.option("--set", &RunOptions::overrides, "KEY=VALUE",
               "Replace a run or workload key; commas make a list")
        ->allow_extra_args(false);
    run.option("--label", &RunOptions::label, "NAME",
               "What to call this disk (default: device and file system)");
    run.option("--out", &RunOptions::out, "PATH", "The result file (default: a new one in fsshare-results/)");
    run.flag("--keep", &RunOptions::keep, "Leave the last trial's files in place, and say where");
    run.flag("--dry-run", &RunOptions::dry_run, "Show the cells, the bytes and the space needed, and stop");
}

void declare_report(CLI::App& app, Command& chosen) {
    Subcommand<ReportOptions> report(app, chosen, "report", "Print the tables of a stored result");
    report.option("RESULT", &ReportOptions::path, "", "A result file of `fsshare run`")->required();
}

void declare_scenarios(CLI::App& app, Command& chosen) {
    Subcommand<ScenariosOptions> scenarios(app, chosen, "scenarios",
                                           "List the shipped scenarios, or print one");
    scenarios.option("NAME", &ScenariosOptions::name, "", "The scenario to print, as a start for your own");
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

Command printing(std::string text) {
    return [text = std::move(text)] {
        print(text);
        return Status::done;
    };
}

}  // namespace

Command parse_arguments(int count, const char* const* arguments) {
    CLI::App app("Measures how much slower it is to use several files at once than one after another.",
                 "fsshare");
    app.set_version_flag("--version", "fsshare " FSSHARE_VERSION);
    app.footer("Start with: fsshare run interleave-32k --dir DIRECTORY");
    app.require_subcommand(0, 1);
    Command chosen;
    declare_run(app, chosen);
    declare_report(app, chosen);
    declare_scenarios(app, chosen);

    if (count > 1) check_command_name(app, arguments[1]);
    try {
        app.parse(count, arguments);
    } catch (const CLI::CallForHelp&) {
        return printing(app.help());
    } catch (const CLI::CallForVersion& version) {
        return printing(std::string(version.what()) + "\n");
    } catch (const CLI::ParseError& error) {
        const auto named = app.get_subcommands();
        const std::string command = named.empty() ? "" : named.front()->get_name() + " ";
        throw InputError(std::string(error.what()) + "; see `fsshare " + command + "--help`");
    }
    if (chosen) return chosen;
    return [help = app.help()] {
        print_aside(help);
        return Status::wrong_input;
    };
}

}  // namespace fsshare::cli
