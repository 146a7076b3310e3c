#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/version.hpp"
#include "fsshare/driver/execution.hpp"
#include "self_description.hpp"
#include "subcommand.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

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
    if (count == 2 && std::string_view(arguments[1]) == worker_command) {
        return [] { return serve_as_worker() ? Status::done : Status::failed; };
    }
    CLI::App app("Measures how much slower it is to use several files at once than one after another.",
                 "fsshare");
    app.set_version_flag("--version", std::string("fsshare ") + tool_version());
    app.require_subcommand(0, 1);
    bool manual = false;
    std::string shell;
    app.add_flag("--manual", manual, "Print the manual page, in roff");
    app.add_option("--completions", shell, "Print the completions for bash, zsh or fish")->type_name("SHELL");
    Command chosen;
    declare_run(app, chosen);
    declare_how_many(app, chosen);
    declare_together(app, chosen);
    declare_layout(app, chosen);
    declare_mend(app, chosen);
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
