// Real commands, alone and together.

#include <csignal>
#include <filesystem>

#include "fsshare/stats/summary.hpp"
#include "support/command_bench.hpp"
#include "support/disk.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE_METHOD(CommandBench, "each start is prepared, and commands run alone and then at once") {
    const auto logged = [](const std::string& name) {
        return "echo " + name + " >> log; sleep 0.3; echo end >> log";
    };
    const Json report =
        json(together({logged("a"), logged("a"), "--prepare", "echo prepare >> log", "--out", "r"}, 1));
    const std::string alone = "prepare\na\nend\nprepare\na\nend\n";
    const std::string at_once = "prepare\na\na\nend\nend\n";
    CHECK_THAT(read_file(home / "log"), has(alone) && has(at_once));
    CHECK(read_file(home / "log").size() == alone.size() + at_once.size());
    Words names;
    for (const Json& table : report["tables"]) names.push_back(table["name"]);
    CHECK(names == Words{"command-1", "command-2", "total"});
    CHECK(first_of(report, 2)["baseline"]["mean"].get<double>() ==
          Approx(first_of(report, 0)["baseline"]["mean"].get<double>() +
                 first_of(report, 1)["baseline"]["mean"].get<double>()));

    write_file(home / "report.json", report.dump());
    for (const char* format : {"text", "csv", "markdown", "html"}) {
        CHECK_THAT(expect(0, {"report", "r", "--details", "--format", format}).out, has("1"));
        expect(0, {"compare", "r", "report.json", "--format", format});
    }
    CHECK(json({"report", "report.json"}) == json({"report", "r"}));
    CHECK(read_file(home / "log").size() == alone.size() + at_once.size());
}

TEST_CASE_METHOD(CommandBench, "a long command is named by enough of it to tell it from the others") {
    const std::string alike = ": one long start that both commands have, and then ";
    const Json report = json(together(
        {alike + "orders", alike + "customers, and so on", ": a command that is like no other here"}, 1));
    CHECK(report["tables"][0]["title"] == alike + "orders");
    CHECK(report["tables"][1]["title"] == alike + "customers, a…");
    CHECK(report["tables"][2]["title"] == ": a command that is like no othe…");
    CHECK_THAT(report["findings"].dump(), has(alike + "orders") && has(alike + "customers"));

    const std::string start = ": " + std::string(2000, 'x') + " where the day is 2026-01-0";
    CHECK(json(together({start + "1", start + "2"}, 1))["tables"][1]["title"] ==
          ": " + std::string(30, 'x') + "…ere the day is 2026-01-02");
}

TEST_CASE_METHOD(CommandBench, "time, CPU time, bytes and counters cover a command's orphans") {
    const std::string orphan = "setsid sh -c 'sleep 0.2; dd if=/dev/urandom of=f bs=1M count=8 conv=fsync' &";
    const Json arm =
        first_of(json(together({orphan, "true", "--set", "counters=task_clock"}, 1)), 0)["variant"];
    CHECK(arm["mean"] > 0.2);
    CHECK(arm["usage"]["written_bytes"] >= (8_MiB).count);
    CHECK(arm["usage"]["system_seconds"] > 0);
    if (::geteuid() == 0) CHECK(arm["counters"]["task_clock"] > 1e6);
}

TEST_CASE_METHOD(CommandBench, "the cause of a slowdown is the CPU, or unknown for a lock", "[alone][slow]") {
    const std::string spin = "awk 'BEGIN { for (i = 0; i < 5e6; i++) x += i }'";
    const Json shared = first_of(
        json(together({spin, "--beside", "while :; do :; done & while :; do :; done", "--set", "cpu=0"}, 4)),
        0);
    CHECK(shared["cause"] == "cpu");
    const Json locked = json(together(
        {"flock lock sleep 0.1", "--beside", "flock lock sleep 0.5", "--set", "company_timeout=0.05s"}, 4));
    CHECK(first_of(locked, 0)["cause"] == "unknown");
    CHECK_THAT(locked["findings"][0], has("The cause is unknown"));
}

TEST_CASE_METHOD(CommandBench, "an unclear cell has a cause only if it was slower in every round") {
    expect(0, together({"true", "true", "--out", "r"}, 3));
    const double quickest = GENERATE(1.2, 0.9);
    const std::array times_together{quickest, 2.0, 5.0};
    const std::string stored = read_file(home / "r");
    std::string made_up;
    for (const std::string_view line : split(trimmed(stored), '\n')) {
        Json record = Json::parse(line);
        if (record.contains("measures")) {
            Json& trial = record["measures"]["command_1"];
            const double seconds =
                trial["readings"].contains("overlap") ? times_together.at(record["round"]) : 1;
            trial["seconds"] = seconds;
            trial["readings"]["cpu_wait_seconds"] = seconds - 0.9;
        }
        made_up += record.dump() + "\n";
    }
    write_file(home / "r", made_up);
    const Json report = json({"report", "r"});
    CHECK(first_of(report, 0)["verdict"] == "inconclusive");
    CHECK(first_of(report, 0).value("cause", "none") == (quickest > 1 ? "cpu" : "none"));
    if (quickest > 1)
        CHECK_THAT(report["findings"][0], has("may be noise") && has("The CPU seems to be the cause"));
}

TEST_CASE_METHOD(CommandBench, "the disk is named as the cause, and each remedy has both sides",
                 "[alone][slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.modelled = true, .seek_microseconds = 6000, .megabytes_per_second = 60});
    for (const char* name : {"/a", "/b"})
        must_run({"dd", "if=/dev/urandom", "of=" + disk.path() + name, "bs=12M", "count=1", "conv=fsync"});
    must_run({"blockdev", "--setra", "256", disk.device()});
    const Json report = json(together({"cat " + disk.path() + "/a", "--beside", "cat " + disk.path() + "/b",
                                       "--cold", disk.path(), "--remedies"},
                                      4));
    const Json& cells = report["tables"][0]["cells"];
    CHECK(report["directory"]["path"] == disk.path());
    CHECK(cells[0]["cause"] == "disk");
    CHECK(cells[0]["baseline"]["usage"]["read_bytes"].get<double>() == Approx((12_MiB).real()).epsilon(0.05));
    CHECK(!flagged(cells[0], "foreign_io"));
    CHECK_THAT(cells[1]["remedy"]["line"], has("ionice -c3 ") && has("bash -c 'cat " + disk.path() + "/b'"));
    CHECK(cells[1]["remedy"]["gain_ratio"] == cells_named(report, "remedies")[0]["ratio"]);
    CHECK_THAT(report["findings"].dump(),
               has("ionice acts only under the schedulers") && has("nice shares out the CPU"));
    if (cells[3]["verdict"] == "unsupported") return;
    CHECK_THAT(cells[3]["remedy"]["line"], has("IOReadBandwidthMax=" + disk.device()));
    CHECK(cells[3]["remedy"]["company_ratio"] > 1);
    CHECK(cells[3]["ratio"] < cells[0]["ratio"]);
    CHECK(cells[3]["variant"]["background"]["limit_sufficed"] == 1);
}

TEST_CASE_METHOD(CommandBench, "a large gain that is in doubt is told as such, with its line") {
    // Under nice, the rate is restored in every other round only.
    const std::string load =
        "sleep 0.3; case $(cat state) in 19) echo >> n; r=$(($(wc -l < n) % 2 * 90 + 10));; "
        "'') r=100;; *) r=10;; esac; echo rate=$r";
    const Json report = json(together({load, "nice > state; sleep 0.2", "--prepare", ": > state", "--higher",
                                       "rate=([0-9]+)", "--set", "remedy=none,nice"},
                                      3));
    CHECK_THAT(report["findings"].dump(),
               has("seems to bring that to") && has("To apply it: `nice -n19") && !has("no sure gain"));
}

TEST_CASE_METHOD(CommandBench,
                 "a remedy reaches all commands but the first, and says why it cannot be applied") {
    drop_privileges();
    const std::string state = "echo $(nice) $(ionice) >> ";
    const Json cells =
        json(together({state + "first", state + "second", "--remedies"}, 1))["tables"][0]["cells"];
    CHECK_THAT(read_file(home / "first"), !has("19") && !has("idle"));
    CHECK_THAT(read_file(home / "second"), has("19 ") && has("idle"));
    CHECK(cells[3]["verdict"] == "unsupported");
    CHECK_THAT(cells[3]["reason"], has("bandwidth limit"));
}

TEST_CASE_METHOD(CommandBench, "the price of a remedy is the company's time with it over that without") {
    const Json tables = json(together({"true", "sleep 0.05", "--set", "remedy=none,nice"}, 3))["tables"];
    const auto time_of_company = [&tables](std::size_t cell) {
        return mean(tables[1]["cells"][cell]["variant"]["values"].get<std::vector<double>>());
    };
    const Json& remedy = tables[0]["cells"][1]["remedy"];
    CHECK(remedy["company_ratio"].get<double>() == Approx(time_of_company(1) / time_of_company(0)));
    CHECK(remedy["company_low"] < remedy["company_ratio"]);
    CHECK(remedy["company_high"] > remedy["company_ratio"]);
}

TEST_CASE_METHOD(CommandBench, "each limit of a sweep has a price and a finding") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Json report = json(together({"sleep 0.05", "sleep 0.05", "--dir", target, "--set",
                                       "remedy=none,bandwidth_limit", "--set", "bandwidth=1MiB,2MiB"},
                                      1));
    for (const Json& cell : report["tables"][0]["cells"]) {
        if (cell["verdict"] == "unsupported") return;
        if (cell["parameters"]["remedy"] != "none") CHECK(cell["remedy"]["company_ratio"] > 0);
    }
    CHECK_THAT(report["findings"][0], !has("bandwidth"));
    CHECK_THAT(report["findings"].dump(), has("to 1 MiB/s") && has("to 2 MiB/s"));
}

TEST_CASE_METHOD(CommandBench, "company is restarted and stopped, and short company is flagged") {
    const Json report =
        json(together({"sleep 0.5", "--beside", "setsid sleep 999 & echo $! >> pids; sleep 0.05"}, 1));
    CHECK(first_of(report, 0)["variant"]["background"]["restarts"] >= 1);
    CHECK(survivors() == 0);
    const Json uneven = json(together({"sleep 0.6", "sleep 0.05"}, 1));
    CHECK(flagged(first_of(uneven, 0), "partial_overlap"));
}

TEST_CASE_METHOD(CommandBench, "a command that fails or hangs gives no figure, and leaves no process") {
    const std::string stubborn = "trap '' TERM; echo $$ >> pids; exec sleep 999";
    const auto [arguments, message] = GENERATE_COPY(table<Words, std::string>(
        {{{"true", "yes | head -c 300000000; echo table is locked >&2; exit 7"},
          "ended with status 7; its errors end: table is locked; its output ends: y | y"},
         {{"true", "tar cf - pids gone"}, "its errors end: tar: gone: Cannot stat"},
         {{"true", "yes | head -c 3000000 >&2; echo full >&2; head -c 9999 /dev/zero; false"}, "y | full\n"},
         {{"true", R"(printf 'a\0b' >&2; false)"}, R"(its errors end: a\x00b)"},
         {{"true", R"(printf '\377\376'; false)"}, "ended with status 1\n"},
         {{"true", "yes 写 | head -n 400 | tr -d '\\n'; printf %800s; false"}, "its output ends: 写写"},
         {{"true", ": " + std::string(100, 'x') + "; exit 5"}, "x; exit 5\" ended with status 5"},
         {{"true", "kill -9 $$"}, "was ended by signal 9"},
         {{"sleep 0.3", "--beside", "no-such-program"}, "ended with status 127"},
         {{"true", "true", "--prepare", "echo no room; false"}, "its output ends: no room"},
         {{stubborn, "true", "--set", "timeout=0.2s"}, "was still running after its timeout of 200 ms"},
         {{"sleep 999 & echo $! >> pids", "true", "--set", "timeout=0.2s"}, "had left processes (sleep)"}}));
    write_file(home / "pids", "none\n");
    const Outcome outcome = expect(1, together(arguments));
    CHECK_THAT(outcome.err, has(message));
    CHECK(outcome.err.size() < 1000);
    CHECK(outcome.out.empty());
    CHECK(survivors() == 0);
}

TEST_CASE_METHOD(CommandBench, "no signal leaves a process or a cgroup of the commands") {
    const int signal = GENERATE(SIGTERM, SIGKILL);
    const std::string limit =
        Process(command(together({"a", "b", "--set", "remedy=bandwidth_limit", "--dry-run"})), home.path())
                    .wait()
                    .status == 0
            ? "bandwidth_limit"
            : "none";
    Process run(command(together(
                    {"test ! -e pids || sleep 999", "--beside",
                     (limit == "none" ? "" : "grep fsshare- /proc/self/cgroup > cgroup || exec sleep 999; ") +
                         std::string("setsid sleep 999 & echo $! >> pids; wait"),
                     "--set", "remedy=" + limit, "--set", "bandwidth=1MiB"})),
                home.path());
    wait_for_pids(1);
    const Words find{"find", "/sys/fs/cgroup", "-maxdepth",
                     "2",    "-name",          "fsshare-" + std::to_string(run.id()) + "-*"};
    if (limit != "none") CHECK_THAT(read_file(home / "cgroup"), has("/fsshare-" + std::to_string(run.id())));
    run.signal(signal);
    CHECK(run.wait().status == -signal);
    const auto is_clean = [&] { return survivors() == 0 && Process(find).wait().out.empty(); };
    if (signal == SIGKILL) wait_for(is_clean);
    CHECK(is_clean());
}

TEST_CASE_METHOD(CommandBench, "a command stays the text that it was, in a worker and in a later execution") {
    const Words arguments =
        together({"[ -d . ] && echo 'a,\"b\" \xff' >> log\n# `c`", "true", "--out", "r", "--append"}, 1);
    expect(0, arguments);
    expect(0, arguments);
    expect(0, together({"echo '\xff' >> log", "true", "--set", "executions=2"}, 1));
    CHECK(read_file(home / "log") ==
          "a,\"b\" \xff\na,\"b\" \xff\na,\"b\" \xff\na,\"b\" \xff\n\xff\n\xff\n\xff\n\xff\n");
    CHECK_THAT(expect(2, together({"false", "true", "--out", "r", "--append"})).err,
               has("commands is false and true"));
}

TEST_CASE_METHOD(CommandBench, "wrong calls of together name their cause") {
    CHECK_THAT(expect(2, {"together", "true"}).err, has("needs two commands"));
    CHECK_THAT(expect(2, {"together", "true", " "}).err, has("empty line"));
    CHECK_THAT(expect(2, {"together", "true", "true", "--cold", "missing/file"}).err,
               has("cannot find \"missing/file\""));
    CHECK_THAT(expect(2, {"together", "true", "true", "--set", "commands=false"}).err,
               has("arguments of its own"));
    CHECK_THAT(expect(2, Words{"together"} + Words(65, "true")).err, has("the limit is 64"));
}

TEST_CASE_METHOD(CommandBench, "commands that no directory leads anywhere are not compared across two") {
    write_file(home / "s.toml",
               "kind = 'commands'\nrounds = 1\nwarmup = 0\n[[table]]\nname = 't'\nmeasure = 'total'\n"
               "baseline = { commands = ['true'] }\nvariant = { commands = 'touch ran' }\n");
    CHECK_THAT(expect(2, {"run", "s.toml", "--allow-commands", "--dir", target, "--dir", home.path()}).err,
               has("the same for each directory"));
    CHECK(!std::filesystem::exists(home / "ran"));
}

TEST_CASE_METHOD(CommandBench, "a file's commands run only when allowed, and a result's never") {
    write_file(home / "s.toml",
               "kind = 'commands'\nrounds = 1\nwarmup = 0\n[workload]\nsetup = 'echo clip > $SCRATCH'\n"
               "[[table]]\nname = 't'\nmeasure = 'total'\nbaseline = { commands = ['true'] }\nvariant = { "
               "commands = 'cat $SCRATCH >> $X', x = 'ran' }\n");
    CHECK_THAT(expect(2, run_arguments()).err, has("--allow-commands"));
    CHECK_THAT(expect(0, run_arguments({"--dry-run"})).out,
               has("\necho clip > $SCRATCH\n") && has("\ncat $SCRATCH >> $X\n"));
    CHECK(!std::filesystem::exists(home / "ran"));
    std::filesystem::rename(home / "s.toml", home / "transcode.toml");
    expect(0, {"run", "transcode.toml", "--allow-commands", "--dir", target, "--out", "r"});
    CHECK(names_in(target).empty());
    // It has the shipped scenario's name and other tables, which for other kinds would be run.
    expect(2, {"run", "thesis/transcode", "--dir", target, "--out", "r", "--append"});
    CHECK(read_file(home / "ran") == "clip\n");
}

TEST_CASE_METHOD(CommandBench, "the transcode experiment runs, or names ffmpeg", "[slow]") {
    const Words run{"run",   "thesis/transcode", "--dir", target,    "--set", "rounds=1",
                    "--set", "warmup=0",         "--set", "x=hqdn3d"};
    const Json report = json(run + Words{"--out", "r"});
    CHECK(report["tables"][0]["cells"].size() == 4);
    for (const Json& table : report["tables"]) {
        for (const Json& cell : table["cells"])
            CHECK(cell["variant"]["mean"] == cell["variant"]["usage"]["user_seconds"]);
    }
    CHECK_THAT(expect(0, {"report", "thesis/table-3.3"}).out, has("1.046 ± 0.014"));
    expect(0, {"compare", "thesis/table-3.3", "r"});
    prefix = {"env", "PATH=/nowhere"};
    CHECK_THAT(expect(2, run).err, has("ffmpeg is not in PATH"));
}

TEST_CASE_METHOD(CommandBench,
                 "company that is stopped gets to clean up, and company in the background gets to work") {
    expect(0, together({"sleep 0.3", "--beside",
                        "trap 'sh -c \"sleep 0.05; rm lock\"; exit' TERM; touch lock; sleep 999 & wait"},
                       1));
    CHECK(!std::filesystem::exists(home / "lock"));
    expect(0, together({"test ! -e began || until test -e worked; do sleep 0.05; done", "--beside",
                        "touch began; (sleep 0.1; touch worked) &", "--set", "timeout=20s"},
                       2));
    CHECK(std::filesystem::exists(home / "worked"));
}

TEST_CASE_METHOD(CommandBench, "the price of a remedy leaves out the company's head start", "[alone][slow]") {
    const Json cells = json(together({"awk 'BEGIN { for (i = 0; i < 4e6; i++) x += i }'", "--beside",
                                      "while :; do :; done", "--set", "cpu=0", "--set", "remedy=none,nice"},
                                     3))["tables"][0]["cells"];
    CHECK(cells[1]["variant"]["background"]["cpus"].get<double>() * 5 <
          cells[0]["variant"]["background"]["cpus"].get<double>());
}

TEST_CASE_METHOD(CommandBench, "what commands write counts against the limit on writing") {
    const Json report = json(together(
        {"dd if=/dev/zero of=f bs=1M count=2 conv=fsync", "true", "--set", "write_limit=22MiB"}, 10));
    CHECK(first_of(report, 0)["rounds"] == Json{5});
}

TEST_CASE_METHOD(CommandBench, "a command has no terminal to wait at, and does not outlive its supervisor") {
    const std::string line = program + " together 'read word < /dev/tty' true --set timeout=20s";
    CHECK_THAT(Process({"script", "-qec", line, "/dev/null"}, home.path()).wait().out,
               has("/dev/tty") && has("ended with status"));
    CHECK_THAT(expect(1, together({"echo $$ >> pids; kill -9 $PPID; exec sleep 999", "true"})).err,
               has("was killed"));
    wait_for([this] {
        return survivors() == 0 ||
               read_file("/proc/" + std::string(trimmed(read_file(home / "pids"))) + "/cmdline").empty();
    });
}
