#include "fsshare/base/text.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "support/traces.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE_METHOD(Workbench, "a run is cold without privilege, and its stored result gives the same report") {
    drop_privileges();
    const Json report =
        json(run_arguments({"--set", "rounds=3", "--set", "warmup=1", "--out", "r", "--label", "mine"}));
    const Json& cell = report["tables"][0]["cells"][0];
    CHECK(report["complete"] == true);
    CHECK(report["label"] == "mine");
    CHECK(cell["variant"]["values"].size() == 3);
    CHECK((cell["low"] < cell["ratio"] && cell["ratio"] < cell["high"]));
    CHECK_FALSE(flagged(cell, "not_cold"));
    CHECK(cell["variant"]["cache"]["resident_bytes"] == 0);
    CHECK(cell["variant"]["cache"]["storage_bytes"] >= (6_MiB).count);
    CHECK(json({"report", "r"}) == report);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "the kernel sees the stated calls, and nothing is preallocated") {
    const auto [order, calls] = GENERATE(table<std::string, std::string>(
        {{"write=separate", "a0 a30 a40 b0 b30 b40 "}, {"write=interleaved", "a0 a30 b0 b30 a40 b40 "}}));
    trace({"-e", "trace=pwrite64,fallocate,ftruncate"});
    expect(0, run_arguments({"--set", order, "--set", "file_size=70", "--set", "block_size=40", "--set",
                             "io_size=30"}));
    CHECK(calls_in(home / "trace", "pwrite64") == calls);
    CHECK_THAT(read_file(home / "trace"), !has("fallocate") && !has("ftruncate"));
}

TEST_CASE_METHOD(Workbench, "each way of syncing reaches the kernel, and only when asked") {
    const std::string sync = GENERATE("none", "o_sync", "o_dsync", "fdatasync");
    use_tables(table_of("write"));
    trace({"-e", "trace=openat,fdatasync"});
    expect(0, run_arguments({"--set", "sync=" + sync, "--set", "file_size=128k", "--set", "block_size=64k"}));
    const std::string log = read_file(home / "trace");
    const auto lines_with = [&](std::string_view word) {
        return std::ranges::count_if(split(log, '\n'), [&](std::string_view line) {
            return line.find(word) != std::string_view::npos && line.find(target) != std::string_view::npos;
        });
    };
    // Two rounds of two arms, each with two files of two blocks.
    CHECK(lines_with("O_SYNC") == (sync == "o_sync" ? 8 : 0));
    CHECK(lines_with("O_DSYNC") == (sync == "o_dsync" ? 8 : 0));
    CHECK(lines_with("fdatasync(") == (sync == "fdatasync" ? 16 : 0));
}

TEST_CASE_METHOD(Workbench, "write includes the flush, and write_calls is the same trial without it") {
    use_tables(table_of("write") + table_of("write_calls"));
    trace({"-e", "trace=fsync", "-e", "inject=fsync:delay_exit=50000"});
    const Json tables = json(run_arguments())["tables"];
    const double whole = tables[0]["cells"][0]["variant"]["values"][0];
    const double calls = tables[1]["cells"][0]["variant"]["values"][0];
    CHECK(whole - calls >= 0.1);
}

TEST_CASE_METHOD(Workbench, "random reads with repeats count as cold, and warm reads are not judged so") {
    CHECK_FALSE(
        flagged(first_cell({"--set", "read_access=random", "--set", "file_size=1000001"}), "not_cold"));
    const Json warm = first_cell({"--set", "cache=warm"});
    CHECK_FALSE(flagged(warm, "not_cold"));
    CHECK(warm["variant"]["cache"]["resident_bytes"] == (4_MiB).count);
}

TEST_CASE_METHOD(Workbench, "a warm arm is warmed again after a cold one") {
    use_tables(
        "[[table]]\nname='t'\nmeasure='read'\nbaseline={read_access='random'}\nvariant={cache='warm'}");
    const Json cell = first_cell({"--set", "rounds=4", "--set", "block_size=4k"});
    CHECK(cell["variant"]["cache"]["resident_bytes"] == (8_MiB).count);
    CHECK(cell["baseline"]["cache"]["resident_bytes"] == 0);
}

TEST_CASE_METHOD(Workbench, "dropping caches without privilege warns and evicts") {
    drop_privileges();
    const Json report = json(run_arguments({"--set", "cache=drop"}));
    CHECK(report["warnings"][0]["code"] == "drop_denied");
    CHECK_FALSE(flagged(report["tables"][0]["cells"][0], "not_cold"));
}

TEST_CASE_METHOD(Workbench, "a memory file system is flagged") {
    const TempDir memory("/dev/shm");
    target = memory.path();
    const Json cell = first_cell();
    CHECK((flagged(cell, "not_cold") && flagged(cell, "in_memory")));
    CHECK(cell["variant"]["requests"].is_null());
    CHECK_THAT(expect(0, run_arguments()).out, has("not_cold") && !has("reads were cold"));
}

TEST_CASE_METHOD(Workbench, "--keep leaves the last files, the same for the same seed") {
    Words contents;
    for (const char* seed : {"seed=1", "seed=1", "seed=2"}) {
        target = home.make_directory("target" + std::to_string(contents.size()));
        const Outcome outcome = expect(0, run_arguments({"--keep", "--set", seed}));
        const std::string kept = target + "/" + names_in(target).at(0);
        CHECK_THAT(outcome.err, has("2 files of 1 MiB, written separately, in " + kept));
        CHECK(names_in(kept) == Words{"file-0", "file-1"});
        CHECK(contents.emplace_back(read_file(kept + "/file-1")).size() == (1_MiB).count);
    }
    CHECK((contents[0] == contents[1] && contents[0] != contents[2]));
    CHECK(names_in(home / "fsshare-results").size() == 3);
}

TEST_CASE_METHOD(Workbench, "--dry-run counts the bytes and touches nothing") {
    const Words sweep{"--dry-run", "--set", "block_size=32k,64k,128k"};
    const Json plan = json(run_arguments(sweep));
    CHECK(plan["tables"][0]["cells"].size() == 3);
    CHECK(plan["bytes_written"] == (2_MiB).count);
    CHECK(plan["bytes_read"] == (2_MiB * 4 * 2).count);
    CHECK_THAT(expect(0, run_arguments(sweep)).out, has("16 MiB to be read") && has("of space needed"));
    CHECK(json(run_arguments({"--dry-run", "--set", "file_size=64TiB"}))["warnings"][0]["code"] == "no_room");
    CHECK(json(run_arguments({"--dry-run", "--out", "s.toml"}))["warnings"][0]["code"] == "bad_out");
    CHECK(names_in(home.path()) == Words{"s.toml", "target"});
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "every shipped scenario is listed, printed and runs") {
    const std::string list = expect(0, {"scenarios"}).out;
    CHECK(json({"scenarios"})["scenarios"].size() == shipped_scenarios().size());
    for (const auto& [shipped, toml] : shipped_scenarios()) {
        const std::string name(shipped);
        CHECK_THAT(list, has(name));
        CHECK(expect(0, {"scenarios", name}).out == std::string(toml));
        if (name.starts_with("cluster/")) {
            CHECK_THAT(expect(2, {"run", name}).err, has("mpirun -n N fsshare-mpi"));
            continue;
        }
        if (name.starts_with("cpu/") || name == "thesis/transcode" || name == "sustained") {
            CHECK(json({"run", name, "--dry-run"})["trials"] > 0);
            continue;
        }
        // Those that make file systems have a test of their own.
        if (name == "file-systems" || name == "ageing") continue;
        const Json report = json({"run", name, "--dir", target, "--set", "disk_cache=none", "--set",
                                  "files=2", "--set", "file_size=128k", "--set", "rounds=1", "--set",
                                  "warmup=0", "--set", "cache=evict", "--set", "precision=off"});
        for (const Json& table : report["tables"]) {
            const Json& cell = table["cells"][0];
            CHECK((cell["ratio"] > 0 || (cell["verdict"] == "unsupported" &&
                                         cell["variant"]["workload"]["extent_hint"] != "none")));
        }
    }
}

TEST_CASE_METHOD(Workbench, "colour and the progress bar appear on a terminal only") {
    const auto on_terminal = [this](const Words& environment) {
        const Words script{"script", "-qec", "'" + join(command(run_arguments()), "' '") + "'", "/dev/null"};
        return Process(Words{"env", "-u", "NO_COLOR", "TERM=xterm"} + environment + script, home.path())
            .wait()
            .out;
    };
    CHECK_THAT(on_terminal({}), has("pair 2 of 2, about") && has("\x1b[2m"));
    CHECK_THAT(on_terminal({"NO_COLOR=1"}), has("95% range") && !has("\x1b[2m"));
    const Outcome piped = expect(0, run_arguments());
    CHECK_THAT(piped.out + piped.err, !has("\x1b") && !has("\r"));
}

TEST_CASE_METHOD(Workbench, "a wrong call gets status 2, a cause and no output") {
    const auto [arguments, cause] = GENERATE(table<Words, std::string>({
        {Words{}, "Start with"},
        {{"rnu"}, "run"},
        {{"s.toml"}, "fsshare run s.toml"},
        {{"run"}, "run needs a scenario"},
        {{"run", "interleave-32"}, "did you mean \"interleave-32k\"?"},
        {{"run", "s.toml", "--format", "xml"}, "xml"},
        {{"run", "s.toml", "--dir", "missing"}, "No such file"},
        {{"run", "s.toml", "--out", "missing/r"}, "--out"},
        {{"report", "missing"}, "No such file"},
        {{"report", "target"}, "Is a directory"},
        {{"scenarios", "nothing"}, "interleave-32k"},
    }));
    const Outcome outcome = expect(2, arguments);
    CHECK_THAT(outcome.err, has(cause));
    CHECK(outcome.out.empty());
}
