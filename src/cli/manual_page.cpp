#include <fmt/format.h>

#include "fsshare/base/text.hpp"
#include "fsshare/base/version.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "self_description.hpp"

namespace fsshare::cli {
namespace {

std::string roff(std::string_view text) {
    std::string out = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
    for (const char letter : text) {
        if (letter == '-' || letter == '\\') out += '\\';
        out += letter == '\\' ? 'e' : letter;
    }
    return out;
}

std::string entry(std::string_view name, std::string_view value, std::string_view help) {
    return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(name),
                       value.empty() ? "" : " \\fI" + roff(value) + "\\fR", roff(help));
}

std::string describe(const CommandHelp& command) {
    std::string usage = command.name;
    std::string entries;
    for (const ArgumentHelp& argument : command.arguments) {
        entries += entry(argument.name, argument.value, argument.help);
        const std::string place = argument.name + (argument.repeats ? "..." : "");
        if (!argument.is_option()) usage += argument.required ? " " + place : " [" + place + "]";
    }
    usage += command.name == "watch" ? " [OPTIONS] -- COMMAND..." : " [OPTIONS]";
    return fmt::format(".SS fsshare {}\n{}\n{}", roff(usage), roff(command.help), entries);
}

std::string describe(const std::vector<Key>& keys) {
    std::string out;
    for (const Key& key : keys) {
        std::string help(key.help);
        if (key.type == KeyType::word) help += ": " + listed(key.words, "or");
        if (const std::string_view usual = key.follows.empty() ? key.initial : key.follows; !usual.empty()) {
            help += fmt::format(" (default: {})", usual);
        }
        out += entry(key.name, "", help);
    }
    return out;
}

}  // namespace

std::string manual_page(const std::vector<CommandHelp>& commands) {
    std::string page = std::string(R"(.\" -*- coding: UTF-8 -*-
.TH FSSHARE 1 "" "fsshare )") +
                       tool_version() + R"(" "User Commands"
.SH NAME
fsshare \- measure what it costs to use several files at once, and find fragmentation
.SH SYNOPSIS
.B fsshare
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
fsshare writes and reads test files one after another and interleaved, and prints how much slower sharing was,
with a 95% interval. It also analyses how files lie on a disk.
Only mend changes your files: it moves their blocks, or with \-\-copy puts an equal copy in their place.
Standard output carries the report alone. Start with:
.PP
.RS
.B fsshare run interleave\-32k \-\-dir
.I DIRECTORY
.RE
.SH COMMANDS
)";
    for (const CommandHelp& command : commands) page += describe(command);
    page +=
        ".SH SCENARIO KEYS\nA scenario is a TOML file, and\n.B \\-\\-set\nreplaces any of its keys.\n.SS Run "
        "keys\n" +
        describe(run_keys());
    for (const Schema& schema : all_schemas()) {
        page += fmt::format(".SS Workload keys of the kind {}\n{}", schema.kind, describe(schema.keys));
    }
    return page + ".SH EXIT STATUS\n" + entry("0", "", "Done") +
           entry("1", "", "Failed while working, or some of the input could not be read") +
           entry("2", "", "Wrong call or wrong input; nothing was started") +
           entry("3", "", "A limit of --fail-above or --fail-slower was passed") + ".SH ENVIRONMENT\n" +
           entry("NO_COLOR", "", "If it is not empty, a terminal gets no colour") +
           ".SH SEE ALSO\n.BR fio (1),\n.BR filefrag (8).\nThe full manual is in\n.I "
           "share/doc/fsshare\nunder the installation's prefix.\n";
}

}  // namespace fsshare::cli
