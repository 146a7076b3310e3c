#include "line_reading.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "expression.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/file.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

/// Without quotes and the shell's operators.
Texts words_in(std::string_view written) {
    std::string line(written);
    // `"$HERE"/job` is one word.
    for (std::size_t at = 1; (at = line.find("\"/", at)) != std::string::npos; ++at) {
        if (line[at - 1] == '}' || std::isalnum(static_cast<unsigned char>(line[at - 1])) != 0)
            line.erase(at, 1);
    }
    constexpr std::string_view between = " \t\n;&|()<>'\"`";
    Texts words;
    for (std::size_t start = line.find_first_not_of(between); start != std::string_view::npos;) {
        const std::size_t end = line.find_first_of(between, start);
        words.emplace_back(line.substr(start, end - start));
        start = line.find_first_not_of(between, end);
    }
    return words;
}

/// As `$N`, `${N}`, or `N` inside `$((…))`.
bool mentions_variable(std::string_view line, std::string_view name) {
    const auto is_of_a_name = [](char letter) {
        return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
    };
    for (std::size_t at = line.find(name); at != std::string_view::npos; at = line.find(name, at + 1)) {
        const std::string_view before = line.substr(0, at);
        if (before.empty() || is_of_a_name(before.back()) ||
            (at + name.size() < line.size() && is_of_a_name(line[at + name.size()])))
            continue;
        const std::size_t sum = before.rfind("((");
        if (before.ends_with('$') || before.ends_with("${") ||
            (sum != std::string_view::npos && before.find("))", sum) == std::string_view::npos))
            return true;
    }
    return false;
}

const char* variable_named(const std::string& name) {
    return std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets it
}

/// With a leading variable or `~` replaced.
std::string path_in(const std::string& word) {
    const std::size_t slash = word.find('/');
    if (slash == std::string::npos || !(word.starts_with('$') || word.starts_with("~/"))) return word;
    std::string name = word.starts_with('$') ? word.substr(1, slash - 1) : "HOME";
    std::erase_if(name, [](char letter) { return letter == '{' || letter == '}'; });
    const char* const value = name == "HERE" ? "." : variable_named(name);
    return value != nullptr ? value + word.substr(slash) : word;
}

/// Of the exported function or the text file that a word names; empty for any other word.
std::string text_behind(const std::string& word) {
    constexpr Bytes largest_script = 1_MiB;
    if (const char* const function = variable_named("BASH_FUNC_" + word + "%%")) return function;
    const std::string path = path_in(word);
    std::error_code unknown;
    if (std::filesystem::file_size(path, unknown) - 1 >= largest_script.count || unknown ||
        ::access(path.c_str(), R_OK) != 0)
        return "";
    const std::string text = File::open(path, O_RDONLY).read_all(largest_script);
    return text.find('\0') == std::string::npos ? text : "";
}

/// `/`, `/*`, or `of=/db` where there is no `/db`. In a line that `destroys`, any path near the root.
bool looks_like_an_emptied_path(const std::string& word, bool destroys) {
    const std::string path = word.substr(word.find('=') + 1);
    if (word.starts_with("--dir") && word.ends_with('=')) return true;
    if (!path.starts_with('/') || path.starts_with("//") || path.starts_with("/dev/")) return false;
    std::error_code unknown;
    const bool is_a_program =
        std::filesystem::is_regular_file(path, unknown) && ::access(path.c_str(), X_OK) == 0;
    return ::access(path.substr(0, path.find('/', 1)).c_str(), F_OK) != 0 ||
           (destroys && !is_a_program && std::ranges::count(path, '/') <= 2);
}

/// What is left of `cd $DIR`, and goes to the user's home.
bool has_a_bare_cd(std::string_view line) {
    for (std::size_t at = line.find("cd"); at != std::string_view::npos; at = line.find("cd", at + 1)) {
        const std::size_t next = line.find_first_not_of(" \t\"'", at + 2);
        if ((at == 0 || std::string_view(" \t\n;&|(").find(line[at - 1]) != std::string_view::npos) &&
            (next == std::string_view::npos ||
             std::string_view(";&|)\n").find(line[next]) != std::string_view::npos))
            return true;
    }
    return false;
}

/// Empty if nothing in it looks as if `$DIR` had been there.
std::string trace_of_an_emptied_dir(const std::string& line, bool prepares) {
    constexpr std::array destructive{"rm", "find",  "dd",    "truncate", "mv",
                                     "cp", "rsync", "chmod", "chown",    "shred"};
    if (mentions_variable(line, "DIR")) return "";
    if (has_a_bare_cd(line)) return "cd";
    const bool destroys = prepares || std::ranges::any_of(destructive, [&line](const char* program) {
                              return runs_program(line, program);
                          });
    for (const std::string& word : words_in(line)) {
        if (looks_like_an_emptied_path(word, destroys)) return word;
    }
    return line.find("\"\"/") != std::string::npos ? "\"\"/" : "";
}

/// Whether the line uses that variable before anything is seen to set it. `DIR=a rm $DIR` sets it too late.
bool uses_unset(const std::string& line, const std::string& name) {
    if (const char* const value = variable_named(name); value != nullptr && *value != '\0') return false;
    const std::string use = fmt::format(R"(\$(?:{0}\b|\{{{0}\b(?!:?[-=?])))", name);
    const std::string setting = fmt::format(
        R"re((?:^|[;&|\n({{'"]|\b(?:export|local|then|else|do))\s*{0}=(?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^\s;&"'])++[ \t]*(?:;|&&|\n))re"
        R"re(|\b(?:for|read(?: +-\w+)*) +{0}\b)re",
        name);
    Expression first(fmt::format("{}|({})", setting, use));
    return first.next_in(line) && !first.group(1).empty();
}

/// fio overwrites whatever its job names, which is often a device or a real database.
void check_fio_job(const std::string& line) {
    const Texts words = words_in(line);
    Texts settings;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string& word = words[index];
        const bool is_apart = (word.ends_with('=') || word == "--directory" || word == "--filename") &&
                              index + 1 < words.size();
        if (word.starts_with("--")) {
            settings.push_back(word.substr(2) + (word.find('=') == std::string::npos ? "=" : "") +
                               (is_apart ? words[index + 1] : ""));
        }
        const std::string job = text_behind(word);
        for (const std::string_view own : split(job, '\n')) settings.emplace_back(own);
    }
    for (std::string& setting : settings) {
        std::erase_if(setting, [](char letter) {
            return letter == ' ' || letter == '\t' || letter == '"' || letter == '\r';
        });
        if (!setting.starts_with("directory=") && !setting.starts_with("filename=") &&
            !setting.starts_with("opendir="))
            continue;
        const std::string place = setting.substr(setting.find('=') + 1);
        const bool is_a_foreign_variable =
            place.starts_with('$') &&
            std::ranges::none_of(std::array{"DIR", "PWD", "SCRATCH", "N"},
                                 [&place](const char* own) { return mentions_variable(place, own); });
        if (place.starts_with('/') || place.starts_with('~') || place.starts_with("..") ||
            is_a_foreign_variable || mentions_variable(place, "HERE")) {
            throw InputError(
                fmt::format("the fio job has {}, so it would work outside the new folder. Leave that out, or "
                            "write ${{DIR}} there",
                            in_quotes(setting)));
        }
    }
}

}  // namespace

bool runs_program(std::string_view line, std::string_view program) {
    return std::ranges::any_of(words_in(line), [program](const std::string& word) {
        return word.substr(word.rfind('/') + 1) == program;
    });
}

bool passes_on_variable(const std::string& line, const std::string& name) {
    Texts texts{line};
    std::ranges::transform(words_in(line), std::back_inserter(texts), text_behind);
    // Other languages than the shell's quote the name.
    return std::ranges::any_of(texts, [&name](const std::string& text) {
        return mentions_variable(text, name) || text.find("'" + name + "'") != std::string::npos ||
               text.find('"' + name + '"') != std::string::npos;
    });
}

void check_needs_no_dir(const Fields& workload) {
    for (const char* key : keys_with_commands) {
        for (const std::string& line : texts_at(workload, key)) {
            for (const char* name : {"DIR", "HERE"}) {
                if (!uses_unset(line, name)) continue;
                throw InputError(fmt::format(
                    "the line {} uses ${}, which fsshare does not set here. Write the path out, or add "
                    "--set folder=new to run the lines in a new folder $DIR",
                    in_quotes(line), name));
            }
        }
    }
}

void check_use_of_dir(const Fields& workload) {
    constexpr const char* quotes =
        "Put the line in single quotes, as your own shell empties $DIR in double quotes";
    bool is_used = false;
    for (const std::string_view key : keys_with_commands) {
        for (const std::string& line : texts_at(workload, key)) {
            if (const std::string trace = trace_of_an_emptied_dir(line, key == "prepare" || key == "setup");
                !trace.empty()) {
                throw InputError(fmt::format(
                    "the line {} has {}, but no $DIR. {}. If it is meant so, begin it with 'cd $DIR &&'",
                    in_quotes(line), in_quotes(trace), quotes));
            }
            if (runs_program(line, "fio")) check_fio_job(line);
            // fio works where it starts.
            is_used = is_used || runs_program(line, "fio") || passes_on_variable(line, "DIR");
        }
    }
    if (!is_used) {
        throw InputError(
            fmt::format("no line uses $DIR, the folder to work in, so it would not be what is measured. {}. "
                        "For a program that works "
                        "where it starts, write 'cd $DIR && PROGRAM'",
                        quotes));
    }
}

void check_depends_on_directory(const Scenario& scenario) {
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            for (const Workload* arm : {&cell.baseline, &cell.variant}) {
                if (has_new_folder(*arm)) return;
            }
        }
    }
    const auto uses_scratch = [](const std::string& line) { return passes_on_variable(line, "SCRATCH"); };
    if (std::ranges::any_of(commands_in(scenario), uses_scratch)) return;
    throw InputError(
        "the commands would do the same for each directory. Add --set folder=new, and let them work in $DIR");
}

}  // namespace fsshare::commands
