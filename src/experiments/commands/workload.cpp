#include "workload.hpp"

#include <fmt/format.h>

#include <unistd.h>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/os/child_process.hpp"

namespace fsshare::commands {
namespace {

constexpr std::size_t max_commands = 64;

Key unshown_key(std::string_view name, KeyType type, std::string_view help) {
    return {.name = name, .type = type, .help = help, .never_shown = true};
}

Key variable_key(std::string_view name, std::string_view help) {
    return {.name = name, .type = KeyType::text, .help = help, .initial = "none", .words = {"none"}};
}

Key time_key(std::string_view name, std::string_view help, std::string_view initial) {
    return {.name = name,
            .type = KeyType::duration,
            .help = help,
            .initial = initial,
            .least = 1,
            .never_shown = true};
}

std::vector<std::string> all_measures() {
    std::vector<std::string> measures{measure::total, measure::user_time};
    for (std::size_t index = 0; index < max_commands; ++index) measures.push_back(measure::of_command(index));
    return measures;
}

Key of_the_action(Key key, bool (*matters)(const Fields&) = nullptr) {
    key.shapes = Shapes::action;
    key.matters = matters;
    return key;
}

Key of_no_effect(Key key) {
    key.shapes = Shapes::nothing;
    return key;
}

bool limits_bandwidth(const Fields& workload) {
    return workload.known<std::string>("remedy") == remedy::bandwidth_limit;
}

/// `pgbench -T 4` for `/usr/lib/postgresql/15/bin/pgbench -T 4`, unless another line has a program of that
/// name.
std::string_view without_folder(std::string_view line, const Fields& workload) {
    const auto parts_of = [](std::string_view whole) {
        const std::string_view program = trimmed(whole).substr(0, trimmed(whole).find(' '));
        const std::size_t name = program.starts_with('/') ? program.rfind('/') + 1 : 0;
        return std::pair(program.substr(0, name), program.substr(name));
    };
    const auto [folder, name] = parts_of(line);
    for (const char* key : {"commands", "beside"}) {
        for (const std::string& other : texts_at(workload, key)) {
            if (parts_of(other).second == name && parts_of(other).first != folder) return trimmed(line);
        }
    }
    return trimmed(line).substr(folder.size());
}

}  // namespace

std::string measure::of_command(std::size_t index) {
    return fmt::format("command_{}", index + 1);
}

std::optional<std::size_t> measure::command_in(std::string_view measure) {
    for (std::size_t index = 0; index < max_commands; ++index) {
        if (measure == of_command(index)) return index;
    }
    return std::nullopt;
}

const Schema& schema() {
    static const Schema commands{
        .kind = "commands",
        .keys = joined(
            {{of_the_action(unshown_key("commands", KeyType::texts, "The lines that are timed")),
              of_the_action({.name = "start",
                             .type = KeyType::word,
                             .help = "Each command alone, or all at one moment",
                             .initial = "together",
                             .words = {"together", "alone"}}),
              of_the_action(unshown_key("beside", KeyType::texts,
                                        "Lines that run as company of commands that start together"),
                            starts_together),
              of_the_action({.name = "cold",
                             .type = KeyType::texts,
                             .help = "Paths whose files leave the page cache before each start"}),
              of_the_action(
                  unshown_key("prepare", KeyType::text, "A line that runs before each start, untimed")),
              unshown_key("setup", KeyType::text,
                          "A line that runs before the rounds, and may fill the file $SCRATCH"),
              of_no_effect(unshown_key("needs", KeyType::texts, "Programs that must be in PATH")),
              of_the_action(
                  {.name = "remedy",
                   .type = KeyType::word,
                   .help = "What holds back the company, or else all commands but the first",
                   .initial = remedy::none,
                   .words = {remedy::none, remedy::ionice_idle, remedy::nice, remedy::bandwidth_limit}},
                  starts_together),
              of_the_action({.name = "bandwidth",
                             .type = KeyType::size,
                             .help = "Bytes a second under bandwidth_limit",
                             .initial = "auto",
                             .least = 4096,
                             .most = std::int64_t{1} << 40U,
                             .words = {"auto"},
                             .is_rate = true},
                            limits_bandwidth),
              of_the_action({.name = "timeout",
                             .type = KeyType::duration,
                             .help = "A command that takes longer ends the run",
                             .initial = "10min",
                             .least = 1,
                             .words = {"off"},
                             .never_shown = true}),
              of_the_action({.name = "grace",
                             .type = KeyType::duration,
                             .help = "Time for a command to clean up when it is stopped",
                             .initial = "3s",
                             .never_shown = true}),
              of_the_action({.name = "streams",
                             .type = KeyType::count,
                             .help = "A count that the commands get as $N",
                             .least = 1,
                             .most = 256}),
              of_the_action(variable_key("x", "A text that the commands get as $X")),
              of_the_action(variable_key("y", "A text that the commands get as $Y")),
              of_no_effect(
                  {.name = "called", .type = KeyType::text, .help = "What the findings call an arm"}),
              of_the_action(
                  unshown_key("higher", KeyType::texts,
                              "NAME=REGEX: a figure in the first command's output, of which more is better")),
              of_the_action(unshown_key("lower", KeyType::texts, "The same for one of which less is better")),
              unshown_key("server", KeyType::text,
                          "A line that starts before the rounds, and is stopped after them"),
              unshown_key("ready", KeyType::text, "A line that ends with status 0 once the server is ready"),
              of_no_effect(time_key("ready_timeout", "How long the server may take to get ready", "1min")),
              of_the_action(time_key("company_timeout", "How long company may take to get to work", "10s")),
              {.name = "shell",
               .type = KeyType::text,
               .help = "What runs the lines; auto is bash where there is one, and else sh",
               .initial = "auto",
               .words = {"auto"}},
              {.name = "folder",
               .type = KeyType::word,
               .help = "Where the lines start; a new one is also $DIR, and a new file system has one",
               .initial = "current",
               .words = {"current", "new"},
               .never_shown = true}},
             volumes::keys()}),
        .measures = all_measures()};
    return commands;
}

Texts texts_at(const Fields& workload, std::string_view key) {
    if (const auto text = workload.known<std::string>(key)) return {*text};
    return workload.known<Texts>(key).value_or(Texts());
}

bool starts_together(const Workload& workload) {
    return workload.known<std::string>("start") == "together";
}

Texts commands_to_restrain(const Workload& workload) {
    if (Texts beside = texts_at(workload, "beside"); !beside.empty()) return beside;
    const Texts commands = texts_at(workload, "commands");
    return {commands.begin() + (commands.empty() ? 0 : 1), commands.end()};
}

Texts prefix_for(std::string_view remedy) {
    if (remedy == remedy::ionice_idle) return {"ionice", "-c3"};
    return remedy == remedy::nice ? Texts{"nice", "-n19"} : Texts();
}

std::string shell_of(const Workload& workload) {
    const auto& chosen = workload.get<std::string>("shell");
    if (chosen != "auto")
        return chosen.find('/') == std::string::npos ? chosen : std::filesystem::absolute(chosen).string();
    const char* const own = std::getenv("SHELL");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    if (own != nullptr && std::string_view(own).ends_with("/bash") && ::access(own, X_OK) == 0) return own;
    return is_in_path("bash") ? "bash" : "/bin/sh";
}

bool has_new_folder(const Workload& workload) {
    return workload.known<std::string>("folder") == "new" ||
           workload.known<std::string>("file_system").value_or("host") != "host";
}

Work work_of(const Workload& workload) {
    return {.setup = identity_of(schema().keys, Shapes::setup, workload),
            .action = identity_of(schema().keys, Shapes::action, workload)};
}

std::optional<std::string> fault_in_commands(const Fields& workload) {
    for (const char* key : keys_with_commands) {
        const Texts lines = texts_at(workload, key);
        if (lines.size() > max_commands)
            return fmt::format("{} has {} lines, and the limit is {}", key, lines.size(), max_commands);
        for (const std::string& line : lines) {
            if (trimmed(line).empty()) return fmt::format("{} has an empty line", key);
            if (line.find('\0') != std::string::npos)
                return fmt::format("{} has a line with a NUL, which no shell takes", key);
        }
    }
    if (texts_at(workload, "server").empty() && !texts_at(workload, "ready").empty())
        return "ready tells when a server is ready, but there is none; give one with --server";
    return std::nullopt;
}

std::optional<std::string> contradiction_in(const Workload& workload, std::string_view measured) {
    if (auto reason = fault_in_commands(workload)) return reason;
    if (auto reason = volumes::contradiction_in(workload)) return reason;
    const std::size_t count = texts_at(workload, "commands").size();
    if (count == 0) return "there is nothing to time; give the key commands";
    if (measure::command_in(measured).value_or(0) >= count)
        return fmt::format("the table measures {}, but has only {}", measured, counted(count, "command"));
    if (workload.get<std::string>("remedy") != remedy::none &&
        (!starts_together(workload) || commands_to_restrain(workload).empty()))
        return "a remedy needs start = \"together\", and company or a second command to hold back";
    return std::nullopt;
}

Texts commands_in(const Scenario& scenario) {
    Texts lines;
    std::set<std::string> seen;
    const auto add = [&](const Workload& arm, const char* key) {
        for (const std::string& line : texts_at(arm, key)) {
            if (seen.insert(line).second) lines.push_back(line);
        }
    };
    for (const char* key : keys_with_commands) {
        for (const Table& table : scenario.tables) {
            for (const Cell& cell : table.cells) {
                add(cell.baseline, key);
                add(cell.variant, key);
            }
        }
    }
    return lines;
}

std::string short_name(std::string_view command, const Fields& workload) {
    constexpr std::size_t usual_length = 32;
    constexpr std::size_t shown_before_difference = 24;
    constexpr std::size_t shown_of_difference = 12;
    const std::string_view own = without_folder(command, workload);
    std::set<std::size_t> differences;
    for (const char* key : {"commands", "beside"}) {
        for (const std::string& line : texts_at(workload, key)) {
            const std::string_view other = without_folder(line, workload);
            if (other == own) continue;
            differences.insert(static_cast<std::size_t>(std::ranges::mismatch(own, other).in1 - own.begin()));
        }
    }
    std::string name;
    std::size_t start = 0;
    std::size_t end = usual_length;
    for (const std::size_t difference : differences) {
        if (difference > end + (2 * shown_before_difference)) {
            name += shortened(own.substr(start), end - start);
            start = start_of_character(own, difference - shown_before_difference);
        }
        end = std::max(end, difference + shown_of_difference);
    }
    name += shortened(own.substr(start), end - start);
    std::ranges::replace(name, '`', '\'');
    std::ranges::replace(name, '\n', ' ');
    return name;
}

}  // namespace fsshare::commands
