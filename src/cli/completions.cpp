#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/cpu_cache/memory.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "self_description.hpp"

namespace fsshare::cli {
namespace {

using Words = std::vector<std::string>;

/// What an argument can be, besides a file.
Words choices_for(const CommandHelp& command, const ArgumentHelp& argument) {
    Words words;
    if (argument.name == "--pages") {
        words = cpu_cache::placement_names();
    } else if (argument.name == "--format") {
        words = {"text", "json", "csv", "markdown", "html"};
        std::erase_if(words, [&argument](const std::string& word) {
            return argument.help.find(word) == std::string::npos;
        });
    } else if (argument.name == "--set") {
        for (const Key& key : run_keys()) words.push_back(std::string(key.name) + "=");
        for (const Schema& schema : all_schemas()) {
            for (const Key& key : schema.keys) {
                if (std::ranges::count(words, std::string(key.name) + "=") == 0)
                    words.push_back(std::string(key.name) + "=");
            }
        }
    } else if (argument.name == "SCENARIO" || (argument.name == "NAME" && command.name == "scenarios")) {
        for (const ShippedScenario& scenario : shipped_scenarios()) words.emplace_back(scenario.name);
    } else if (argument.name == "FILE") {
        for (const PublishedTable& table : published_tables()) words.emplace_back(table.name);
    }
    return words;
}

std::string for_bash(const std::vector<CommandHelp>& commands) {
    Words names;
    std::string cases;
    for (const CommandHelp& command : commands) {
        names.push_back(command.name);
        Words options;
        Words places;
        for (const ArgumentHelp& argument : command.arguments) {
            const Words choices = choices_for(command, argument);
            if (!argument.is_option()) {
                places = choices;
                continue;
            }
            options.push_back(argument.name);
            if (!argument.value.empty()) {
                cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, argument.name,
                                     join(choices, " "));
            }
        }
        cases += fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) words='{2}' files=yes ;;\n",
                             command.name, join(options, " "), join(places, " "));
    }
    return fmt::format(R"(_fsshare() {{
  local words= files=
  case ${{COMP_WORDS[1]}}:$3:$2 in
{}  esac
  if ((COMP_CWORD == 1)); then words='{} --help --version'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
  if [[ $files == yes ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O ${{#COMPREPLY[@]}} COMPREPLY < <(compgen -f -- "$2")
  fi
  if [[ ${{COMPREPLY[0]:-}} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}}
complete -o default -F _fsshare fsshare
)",
                       cases, join(names, " "));
}

/// Without what zsh would take as the end of a description.
std::string plain(std::string help) {
    std::erase_if(
        help, [](char letter) { return letter == '[' || letter == ']' || letter == ':' || letter == '`'; });
    return help;
}

std::string zsh_spec(const CommandHelp& command, const ArgumentHelp& argument) {
    const std::string choices = join(choices_for(command, argument), " ");
    if (!argument.is_option()) {
        return fmt::format("{}:{}:{{_files; compadd -- {}}}", argument.repeats ? "*" : "", argument.name,
                           choices);
    }
    std::string option =
        fmt::format("{}{}[{}]", argument.repeats ? "*" : "", argument.name, plain(argument.help));
    if (argument.value.empty()) return option;
    return fmt::format("{}:{}:{}", option, argument.value,
                       choices.empty() ? "_files"
                                       : fmt::format("{{compadd {}-- {}}}",
                                                     choices.ends_with('=') ? "-S '' " : "", choices));
}

std::string for_zsh(const std::vector<CommandHelp>& commands) {
    Words described;
    std::string cases;
    for (const CommandHelp& command : commands) {
        described.push_back(shell_word(command.name + ":" + plain(command.help)));
        cases += "  " + command.name + ") _arguments";
        for (const ArgumentHelp& argument : command.arguments) {
            cases += " \\\n    " + shell_word(zsh_spec(command, argument));
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef fsshare
local -a choices=(
  {}
)
if ((CURRENT == 2)); then
  _describe command choices
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       join(described, "\n  "), cases);
}

std::string for_fish(const std::vector<CommandHelp>& commands) {
    std::string out;
    for (const CommandHelp& command : commands) {
        out += fmt::format("complete -c fsshare -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                           shell_word(command.help));
        for (const ArgumentHelp& argument : command.arguments) {
            const std::string choices = join(choices_for(command, argument), " ");
            if (!argument.is_option() && choices.empty()) continue;
            out += fmt::format("complete -c fsshare -n '__fish_seen_subcommand_from {}'", command.name);
            if (argument.is_option()) {
                out += fmt::format(" -l {} -d {}", argument.name.substr(2), shell_word(argument.help));
            }
            if (!argument.value.empty()) out += choices.empty() ? " -r" : " -x";
            out += choices.empty() ? "\n" : fmt::format(" -a '{}'\n", choices);
        }
    }
    return out;
}

}  // namespace

std::string completions(const std::string& shell, const std::vector<CommandHelp>& commands) {
    if (shell == "bash") return for_bash(commands);
    if (shell == "zsh") return for_zsh(commands);
    if (shell == "fish") return for_fish(commands);
    throw InputError("--completions: " + in_quotes(shell) + " is not a choice; choose bash, zsh or fish");
}

}  // namespace fsshare::cli
