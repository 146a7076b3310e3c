// Programs as people run them: slow starters, leftovers, fixed times, servers and shells.

#include <csignal>

#include "support/command_bench.hpp"
#include "support/disk.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE_METHOD(CommandBench, "timing starts once the company is at work") {
    const std::string start_up = GENERATE("sleep 0.3", "timeout 0.3 sh -c 'while :; do :; done'",
                                          "dd if=/dev/zero of=index bs=1M count=2 conv=fsync; sleep 0.4",
                                          "for n in 1 2 3 4 5 6 7 8; do echo > log$n; sleep 0.05; done");
    expect(0,
           together({"test ! -e began || test -e working", "--prepare", "rm -f began working", "--beside",
                     "touch began; " + start_up +
                         "; touch working; while :; do dd if=/dev/zero of=f bs=1M count=4 conv=fsync; done",
                     "--set", "company_timeout=20s"}));
}

TEST_CASE_METHOD(CommandBench, "company that never works, or comes too late, gives no verdict") {
    const Json idle = json(together({"sleep 0.1", "--beside", "sleep 99"}, 3));
    CHECK(first_of(idle, 0)["verdict"] == "inconclusive");
    CHECK(flagged(first_of(idle, 0), "company_idle"));
    CHECK_THAT(idle["findings"][0], has("the company was not at work"));
    CHECK_THAT(idle["findings"][1], has("Nothing came from the disk"));

    const Json late =
        json(together({"sleep 0.1", "sleep 0.3; dd if=/dev/zero of=f bs=1M count=32 oflag=dsync"}, 3));
    if (first_of(late, 0)["verdict"] != "slower") CHECK(flagged(first_of(late, 0), "company_unsteady"));
}

TEST_CASE_METHOD(CommandBench, "a command that runs as long but does less gets no all-clear") {
    const Json report =
        json(together({"head -c $(rm busy 2>/dev/null && echo 2M || echo 8M) /dev/zero & sleep 0.4; wait",
                       "--beside", "while :; do : > busy; done", "--prepare", "rm -f busy", "--out", "r"},
                      3));
    CHECK(first_of(report, 0)["verdict"] == "inconclusive");
    CHECK(flagged(first_of(report, 0), "fixed_time"));
    CHECK_THAT(report["findings"][0], has("does less work: it moved 0.25× as many bytes"));
    CHECK_THAT(expect(0, {"report", "r"}).out,
               has("did less work") && !has("at most +") && !has("more round"));
}

TEST_CASE_METHOD(CommandBench, "an idle leftover is no part of the time, and is named and ended") {
    const std::string leftover =
        GENERATE("sleep 0.9", "sleep 999", "sh -c 'while :; do echo >> beat; sleep 0.2; done'");
    const Json report = json(together(
        {"setsid " + leftover + " & echo $! >> pids; sleep 0.1", "true", "--set", "timeout=20s"}, 1));
    CHECK(first_of(report, 0)["variant"]["mean"] < 0.8);
    CHECK(flagged(first_of(report, 0), "leftover"));
    CHECK_THAT(report["warnings"].dump(), has("sleep running"));
    CHECK(survivors() == 0);
    CHECK_THAT(expect(1, together({"false", "false", "--prepare", "sleep 999 & sleep 0.1"})).err,
               has("left running (sleep)") && has("--server"));
}

TEST_CASE_METHOD(CommandBench, "lines run in bash, or in the shell that is named") {
    CHECK_THAT(expect(1, together({"sh -c 'exit 7' &>/dev/null", "true"})).err, has("status 7"));
    prefix = {"env", "BASH_FUNC_job%%=() { echo ran > log; }"};
    expect(0, together({"job", "true"}, 1));
    CHECK(read_file(home / "log") == "ran\n");
    expect(0, together({"echo $0 > log", "true", "--shell", "/bin/sh"}, 1));
    CHECK(read_file(home / "log") == "/bin/sh\n");
    CHECK_THAT(expect(2, together({"true", "true", "--shell", "nosh"})).err, has("\"nosh\" cannot be found"));
}

TEST_CASE_METHOD(CommandBench, "a remedy's line reaches its shell unchanged") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string line = R"(dest=ok; echo "${dest} $$ `echo it`'s" | cut -d' ' -f1,3 > said)";
    const Json cells = json(together(
        {"true", line, "--dir", target, "--set", "remedy=nice,bandwidth_limit", "--set", "bandwidth=1MiB"},
        1))["tables"][0]["cells"];
    // As systemd-run does from version 258 on.
    write_file(home / "systemd-run",
               "#!/bin/bash\nshift\nwhile [[ $1 == -p ]]; do shift 2; done\nexec \"${@//\\$\\{*\\}/}\"\n");
    must_run({"chmod", "+x", home / "systemd-run"});
    for (const Json& cell : cells) {
        if (cell["verdict"] == "unsupported") continue;
        std::filesystem::remove(home / "said");
        const std::string printed = cell["remedy"]["line"];
        CHECK_THAT(printed, !has("`"));
        CHECK(Process({"sh", "-c", "PATH=.:$PATH; " + printed}, home.path()).wait().status == 0);
        CHECK(read_file(home / "said") == "ok it's\n");
    }
}

TEST_CASE_METHOD(CommandBench, "company ends even if fsshare and its helpers are killed at once", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Words arguments =
        together({"test ! -e pids || sleep 999", "--beside",
                  "sleep 999 & grep -q fsshare- /proc/self/cgroup && echo $! >> pids; wait", "--dir", target,
                  "--set", "remedy=bandwidth_limit", "--set", "bandwidth=1MiB"});
    Process run(command(arguments), home.path());
    wait_for_pids(1);
    const Words find{"find", "/sys/fs/cgroup", "-maxdepth",
                     "2",    "-name",          "fsshare-" + std::to_string(run.id()) + "-*"};
    REQUIRE(!must_run(find).empty());
    must_run({"sh", "-c", "all=\"$0 $(cat /proc/$0/task/*/children)\"; kill -STOP $all; kill -9 $all",
              std::to_string(run.id())});
    run.wait();
    wait_for([this] {
        return survivors() == 0 ||
               read_file("/proc/" + std::string(trimmed(read_file(home / "pids"))) + "/cmdline").empty();
    });
    expect(0, together({"true", "true"}, 1));
    CHECK(must_run(find).empty());
}

TEST_CASE_METHOD(CommandBench, "a server starts once, is waited for, counts, and is stopped cleanly") {
    write_file(home / "server",
               "trap 'echo stopped >> log; exit' TERM; echo $$ >> pids; echo started >> log; sleep 0.3; "
               "mkfifo ask; exec 3<> ask; mkfifo done\n"
               "while read -r <&3; do dd if=/dev/zero of=f bs=1M count=4 conv=fsync; echo > done; done\n");
    const Words server{"--server", "bash server", "--ready", "test -p done"};
    const Json cell = first_of(json(together(Words{"echo > ask; read < done", "true"} + server)), 0);
    CHECK(cell["variant"]["usage"]["written_bytes"] >= (4_MiB).count);
    CHECK(read_file(home / "log") == "started\nstopped\n");

    const int signal = GENERATE(0, SIGINT, SIGKILL);
    must_run({"rm", home / "log", home / "ask", home / "done", home / "pids"});
    Process run(
        command(together(Words{signal == 0 ? "false" : "echo $$ >> pids; sleep 999", "true"} + server)),
        home.path());
    if (signal != 0) wait_for_pids(2);
    if (signal != 0) run.signal(signal);
    CHECK(run.wait().status == (signal == 0 ? 1 : -signal));
    if (signal == SIGKILL) wait_for([this] { return survivors() == 0; });
    CHECK(read_file(home / "log") == "started\nstopped\n");
}

TEST_CASE_METHOD(CommandBench, "a server that fails, ends or never gets ready is named") {
    const auto failure = [this](const Words& more) {
        return expect(1, together(Words{"sleep 0.2", "true"} + more)).err;
    };
    CHECK_THAT(failure({"--server", "echo port is taken >&2; exit 3", "--ready", "false"}),
               has("the server") && has("port is taken"));
    CHECK_THAT(failure({"--server", "true"}), has("left no process"));
    CHECK_THAT(failure({"--server", "sleep 0.5; exit 4", "--ready", "true"}), has("status 4"));
    CHECK_THAT(
        failure({"--server", "sleep 99", "--ready", "echo not yet; false", "--set", "ready_timeout=0.3s"}),
        has("not ready after 300 ms") && has("not yet"));
    CHECK_THAT(failure({"--server", "sleep 0.3; exit 5", "--ready", "sleep 999"}), has("status 5"));
    CHECK_THAT(failure({"--server", "sleep 99", "--ready", "sleep 999", "--set", "ready_timeout=0.3s"}),
               has("--ready has not ended"));
    CHECK_THAT(failure({"--server", "sleep 99", "--ready", "no-such-probe"}), has("status 127"));
    CHECK_THAT(expect(2, together({"true", "true", "--ready", "true"})).err, has("--server"));
}

TEST_CASE_METHOD(CommandBench, "the guide's PostgreSQL is slowed by a backup, and is shut down cleanly",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    SKIP_UNLESS(std::filesystem::exists("/usr/lib/postgresql"), "PostgreSQL is not installed")
    const Disk disk(
        {.mebibytes = 600, .modelled = true, .seek_microseconds = 4000, .megabytes_per_second = 60});
    const std::string page = read_file(source_path("docs/backup-and-database.md"));
    std::string script =
        "set -e; cd \"$0\"; chmod 755 .; mkdir photos; head -c 150M /dev/urandom > photos/all\n"
        "fsshare() { \"$PROGRAM\" \"${@/--remedies/--details}\" --set rounds=4 --set precision=off --set "
        "warmup=0 --set disk_cache=none "
        "--out \"$RESULT\" > /dev/null; }\n";
    for (std::size_t at = page.find("```sh\n"), blocks = 0; blocks < 2;
         at = page.find("```sh\n", at), ++blocks) {
        at += 6;
        script += page.substr(at, page.find("```", at) - at);
    }
    for (const auto& [from, to] :
         {std::pair<std::string, std::string>{"cd /mnt/hdd", ""}, {"-T 4", "-T 1"}, {"-s 20", "-s 1"}})
        script.replace(script.find(from), from.size(), to);
    const Outcome outcome = Process({"env", "PROGRAM=" + program, "RESULT=" + home / "r", "bash", "-c",
                                     script + "$pg/pg_controldata pg/data", disk.path()},
                                    home.path())
                                .wait();
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.out, has(" shut down\n"));
    const Json report = json({"report", "r"});
    CHECK(cells_named(report, "figure-tps")[0]["ratio"] > 1);
    CHECK(cells_named(report, "figure-latency")[0]["ratio"] > 1);
    CHECK(first_of(report, 0)["verdict"] != "same");
    CHECK(first_of(report, 0)["variant"]["usage"]["written_bytes"] > 0);
    CHECK_THAT(report["findings"][0], has("as much tps as alone"));
}

TEST_CASE_METHOD(CommandBench, "company that a slow launcher starts is left to work") {
    expect(0,
           together({"test ! -e began || until test -e worked; do sleep 0.05; done", "--prepare",
                     "rm -f began worked", "--beside",
                     "touch began; sleep 0.05; setsid -f sh -c 'timeout 0.3 sha1sum /dev/zero; touch worked'",
                     "--set", "timeout=20s"}));
}

TEST_CASE_METHOD(CommandBench, "the figure that suffers leads, and one that falls to 0 is told") {
    // Long enough that waiting for a busy processor does not pass for a slowdown.
    const auto report_on = [this](const std::string& beside) {
        return json(
            together({"sleep 0.6; if rm busy; then echo " + beside + "; else echo rate 50 wait 10; fi",
                      "--beside", "while :; do : > busy; done", "--prepare", "rm -f busy", "--higher",
                      R"(rate=rate (\d+))", "--lower", R"(wait=wait (\d+))"},
                     3));
    };
    CHECK_THAT(report_on("rate 50 wait 30")["findings"][0], has("3.00× as much wait"));
    const Json starved = report_on("rate 0 wait 10");
    CHECK_THAT(cells_named(starved, "figure-rate")[0]["reason"], has("from 50.0 to 0"));
    CHECK(flagged(first_of(starved, 0), "fixed_time"));
}
