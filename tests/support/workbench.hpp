#pragma once

#include "catch.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "sandbox.hpp"

namespace fsshare::test {

/// A table that compares `measure`'s phase, interleaved against separately.
inline std::string table_of(const std::string& measure) {
    const std::string phase = measure == "read" ? "read" : "write";
    return "[[table]]\nname = '" + measure + "'\nmeasure = '" + measure + "'\nbaseline = { " + phase +
           " = 'separate' }\nvariant = { " + phase + " = 'interleaved' }\n";
}

/// Drives the built program from outside, in a working directory of its own.
class Workbench {
public:
    Workbench() { use_tables(table_of("read")); }

    void use_tables(const std::string& tables) const {
        write_file(
            home / "s.toml",
            "rounds = 2\nwarmup = 0\ndisk_cache = 'none'\n[workload]\nfiles = 2\nfile_size = '1MiB'\n" +
                tables);
    }

    [[nodiscard]] Words command(const Words& arguments) const { return prefix + Words{program} + arguments; }
    [[nodiscard]] Words run_arguments(const Words& more = {}) const {
        return Words{"run", "s.toml", "--dir", target} + more;
    }

    /// Checks the exit status.
    Outcome expect(int status, const Words& arguments) const {  // NOLINT(modernize-use-nodiscard)
        Outcome outcome = Process(command(arguments), home.path()).wait();
        INFO(outcome.err);
        REQUIRE(outcome.status == status);
        return outcome;
    }

    [[nodiscard]] Json json(const Words& arguments, int status = 0) const {
        return Json::parse(expect(status, arguments + Words{"--format", "json"}).out);
    }

    [[nodiscard]] Json first_cell(const Words& more = {}) const {
        return json(run_arguments(more))["tables"][0]["cells"][0];
    }

    /// Runs the program under strace from now on; the log goes to `trace`.
    void trace(const Words& options) {
        // LeakSanitizer cannot work under ptrace.
        prefix =
            Words{"env", "LSAN_OPTIONS=detect_leaks=0", "strace", "-f", "-y", "-s0", "-o", home / "trace"} +
            options;
    }

    /// Root's tests become nobody's; anybody else's are unprivileged as they are.
    void drop_privileges() {
        if (::geteuid() != 0) return;
        must_run({"cp", program, home / "fsshare"});
        program = home / "fsshare";
        prefix = {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
    }

    void wait_for_trials(const std::string& result, std::ptrdiff_t trials) const {
        const auto is_trial = [](std::string_view line) {
            return line.starts_with(R"({"record":"trial")") && line.ends_with('}');
        };
        wait_for(
            [&] { return std::ranges::count_if(split(read_file(home / result), '\n'), is_trial) >= trials; });
    }

    TempDir home;
    std::string target = home.make_directory("target");
    std::string program = fsshare_program();
    Words prefix;
};

inline bool warned(const Json& report, const std::string& code) {
    return std::ranges::any_of(report["warnings"],
                               [&code](const Json& warning) { return warning["code"] == code; });
}

/// Without those that depend on how fast this machine happens to be.
inline Words steady_warnings(const Json& report) {
    Words codes;
    for (const Json& warning : report["warnings"]) {
        if (warning["code"] != "too_short") codes.push_back(warning["code"]);
    }
    return codes;
}

inline bool flagged(const Json& cell, const std::string& code) {
    return std::count(cell["flags"].begin(), cell["flags"].end(), code) > 0;
}

}  // namespace fsshare::test
