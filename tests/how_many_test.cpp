// How many streams at once, and what lasts, on modelled disks.

#include <csignal>
#include <set>

#include "support/cached_disk.hpp"
#include "support/command_bench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

DiskOptions with_heads(int heads) {
    return {.mebibytes = 700,
            .modelled = true,
            .seek_microseconds = 8000,
            .megabytes_per_second = 20,
            .traits = {"heads=" + std::to_string(heads)}};
}

void fill_with_files(const Disk& disk, int files, const std::string& size) {
    must_run({"blockdev", "--setra", "256", disk.device()});
    must_run({"sh", "-c", "for n in $(seq $1); do head -c $2 /dev/urandom > $0/f$n; sync $0/f$n; done",
              disk.path(), std::to_string(files), size});
}

}  // namespace

TEST_CASE_METHOD(CommandBench, "the best count of readers is that of the heads, in every format", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk(with_heads(2));
    must_run({"blockdev", "--setra", "256", disk.device()});
    const Json report =
        json({"how-many", disk.path(), "--work", "read", "--set", "streams=1,2,3,4,8", "--out", "r"});
    CHECK(report["best"][0]["work"] == "read");
    CHECK(report["best"][0]["streams"] == 2);
    CHECK(report["reads_were_cold"] == true);
    CHECK(names_in(disk.path()).empty());

    CHECK_THAT(expect(0, {"report", "r"}).out, has("- Read 2 large files at a time: ") &&
                                                   has("restic backup --read-concurrency 2") &&
                                                   has("xargs -P 2"));
    CHECK_THAT(expect(0, {"report", "r", "--format", "html"}).out,
               has("with 95% intervals") && has("2 at once: "));
    for (const char* format : {"csv", "markdown"})
        CHECK_THAT(expect(0, {"report", "r", "--details", "--format", format}).out, has("treams"));
    write_file(home / "r.json", report.dump());
    CHECK(json({"report", "r.json"}) == report);
    CHECK_THAT(expect(0, {"compare", "r", "r.json", "--fail-slower", "20%"}).out,
               has(": Read 2 large files at a time"));
}

TEST_CASE_METHOD(CommandBench, "all three works need no root, and leave nothing", "[threads]") {
    drop_privileges();
    const Json report = json({"how-many", target, "--set", "streams=1,2", "--set", "rounds=1", "--set",
                              "disk_cache=none", "--set", "write_limit=256MiB"});
    Words works;
    for (const Json& best : report["best"]) {
        works.push_back(best["work"]);
        CHECK(best["bytes_per_second"] > 0);
    }
    CHECK(works == Words{"read", "read-small", "write"});
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(CommandBench, "the readers of a search get past the disk's cache", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const CachedDisk disk;
    const Json report = json({"how-many", disk.path(), "--work", "read-small", "--set", "streams=1,2",
                              "--set", "disk_cache=24MiB"});
    CHECK(report["disk_cache"]["state"] == "outrun");
    // A file from the disk itself costs a seek.
    CHECK(cells_named(report, "read-small")[0]["variant"]["files_per_second"] <
          1.1 / CachedDisk::seek.count());
}

TEST_CASE_METHOD(CommandBench, "one's own files are only read, each byte once, and too few are said to be so",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 700});
    fill_with_files(disk, 20, "12M");
    const Words look{"find", disk.path(), "-type", "f", "-printf", "%p %A@ %T@ %C@\n"};
    const std::string before = must_run(look);
    trace({"-e", "trace=pread64,pwrite64,write,openat"});
    const Json report = json({"how-many", "--files", disk.path()});
    CHECK(must_run(look) == before);
    CHECK(report["best"].size() == 1);
    CHECK_THAT(report["findings"].dump(), has("too little data") && has("no files below 1 MiB"));
    std::set<std::string> reads;
    const std::string log = read_file(home / "trace");
    for (const std::string_view line : split(log, '\n')) {
        const std::size_t file = line.find("<" + disk.path());
        if (file == std::string_view::npos) continue;
        CHECK_THAT(std::string(line), !has("write") && !has("O_TMPFILE") && !has("O_CREAT"));
        if (line.find("pread64(") != std::string_view::npos && line.ends_with("131072"))
            CHECK(reads.emplace(line.substr(file)).second);
    }
    CHECK(reads.size() > 100);
}

TEST_CASE_METHOD(CommandBench,
                 "writers that seem to keep up are watched for longer than it took to find them", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk(
        {.mebibytes = 700, .modelled = true, .seek_microseconds = 1000, .megabytes_per_second = 20});
    const Json report = json({"how-many", disk.path(), "--work", "write", "--rate", "64KiB/s", "--set",
                              "streams=2", "--set", "time_limit=72s", "--set", "disk_cache=none"});
    const Json& cells = cells_named(report, "write");
    REQUIRE(cells.size() == 2);
    CHECK(cells[1]["variant"]["watched_seconds"] >= 12);
    CHECK(report["best"][0]["sure"] == false);
    CHECK_THAT(report["findings"][0], has("stall only later") && has("Raise time_limit and write_limit"));
}

TEST_CASE_METHOD(CommandBench, "the most writers that keep up are told with both stalls, flushes included",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk(
        {.mebibytes = 700, .modelled = true, .seek_microseconds = 1000, .megabytes_per_second = 20});
    const Json report = json({"how-many", disk.path(), "--work", "write", "--rate", "2MiB/s", "--set",
                              "streams=1,2,16", "--set", "rounds=1", "--set", "background_readers=1", "--set",
                              "background_rate=1MiB/s", "--set", "disk_cache=none"});
    const Json& best = report["best"][0];
    CHECK(best["streams"] == 2);
    // The disk needs 50 ms for a block, and the call that writes it far less.
    CHECK(best["longest_stall"] <= 1);
    CHECK(cells_named(report, "write")[0]["variant"]["values"][0] > 0.05);
    CHECK(cells_named(report, "write")[0]["variant"]["latency"]["max"] > 0.05);
    CHECK(best["next_streams"] == 16);
    Json better = report;
    better["best"][0]["streams"] = 32;
    write_file(home / "better.json", better.dump());
    write_file(home / "now.json", report.dump());
    expect(0, {"compare", "now.json", "better.json", "--fail-slower", "10%"});
    CHECK_THAT(expect(3, {"compare", "better.json", "now.json", "--fail-slower", "10%"}).err,
               has("32 keep up in the reference, and only 2"));
    CHECK(best["next_longest_stall"] > 1);
    CHECK_THAT(report["findings"][0], has("2 writers of 2 MiB/s keep up beside 1 reader of 1 MiB/s") &&
                                          has("With 16 a stall reaches"));
}

TEST_CASE_METHOD(CommandBench, "each value of a swept key gets its own count", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Json report = json({"how-many", target, "--work", "write", "--set", "file_system=ext4,xfs", "--set",
                              "volume_size=512MiB", "--set", "streams=1,2", "--set", "rounds=1"});
    CHECK(report["best"][0]["parameters"] == Json{{"file_system", "ext4"}});
    CHECK(report["best"][1]["parameters"] == Json{{"file_system", "xfs"}});
    CHECK_THAT(report["findings"][1], has("On xfs, write "));
}

TEST_CASE_METHOD(CommandBench, "the best count for a command goes by its time, or by its own figure") {
    const Words quickly{"--set", "warmup=0", "--set", "streams=1,2,3,4,6,8,32"};
    const Json timed = json(Words{"how-many", "--command", "sleep $((N == 2 ? 20 : 250))e-3"} + quickly);
    CHECK(timed["best"][0]["work"] == "command");
    CHECK(timed["best"][0]["streams"] == 2);
    const Json own = json(
        Words{"how-many", "--command", "echo rate $((N < 6 ? N : 6))", "--higher", R"(rate=rate (\d+))"} +
        quickly);
    CHECK(own["best"][0]["streams"] == 6);
}

TEST_CASE_METHOD(CommandBench, "counts of one's own keep their number, and are held against one stream") {
    const auto best = [this](const std::string& line, const std::string& counts) {
        return json({"how-many", "--command", line, "--higher", R"(rate=rate (\d+))", "--set",
                     "streams=" + counts})["best"][0]["streams"];
    };
    CHECK(best("echo rate $N", "9") == 9);
    CHECK(best("echo rate $((100 / N))", "9") == 1);
    CHECK(best("echo rate $((100 / N))", "2,5") == 1);
}

TEST_CASE_METHOD(CommandBench, "a rate that collapses to 0 rules out only its own count") {
    const Json report = json(
        {"how-many", "--command", "echo rate $((N > 5 ? 0 : N * 100))", "--higher", R"(rate=rate (\d+))"});
    CHECK(report["best"][0]["streams"] == 5);
    CHECK_THAT(report["findings"][0], has("With 6 it fell to 0.") && !has("one round"));
}

TEST_CASE_METHOD(CommandBench, "a line never finds $DIR empty, nor does the same for two directories") {
    CHECK_THAT(expect(2, {"how-many", target, "--command", "echo $N", "--prepare", "echo $DIR/* > ran"}).err,
               has("uses $DIR, which fsshare does not set"));
    for (const char* line : {"DIR=a echo $DIR/x > ran", "echo $DIR/x > ran; DIR=a",
                             "DIR=a true; echo $DIR > ran", "DIR=; echo $DIR > ran"})
        CHECK_THAT(expect(2, together({line, "true"}, 1)).err, has("uses $DIR"));
    CHECK_THAT(
        expect(2, {"how-many", target, home.path(), "--command", "echo $N > ran", "--set", "setup=true"}).err,
        has("folder=new"));
    CHECK_THAT(expect(2, together({"echo ${HERE} > ran", "true"}, 1)).err, has("uses $HERE"));
    CHECK_THAT(expect(2, {"how-many", target, home.path(), "--command", "echo $N > ran"}).err,
               has("folder=new"));
    CHECK(!std::filesystem::exists(home / "ran"));
    for (const char* line : {"DIR=.; ls $DIR", "ls ${DIR:-.}", "for DIR in .; do ls $DIR; done",
                             "export DIR=$(echo .) && ls $DIR", "echo $DIRECTORY"})
        expect(0, together({line, "true"}, 1));
}

TEST_CASE_METHOD(CommandBench, "wrong calls of how-many name their cause, and write nothing") {
    const auto refusal = [this](const Words& arguments) {
        return expect(2, Words{"how-many"} + arguments).err;
    };
    CHECK_THAT(refusal({target, "--rate", "0"}), has("rate") && has("4 KiB"));
    CHECK_THAT(refusal({"--files", target}), has("has no files"));
    CHECK_THAT(refusal({"--files", "missing"}), has("cannot find \"missing\""));
    CHECK_THAT(refusal({"--files", home.path(), "--work", "write"}), has("only reads"));
    CHECK_THAT(refusal({"--command", "make -j"}), has("no $N"));
    CHECK_THAT(refusal({"--command", "make -j$N", "--rate", "1MiB"}), has("does not go with"));
    CHECK_THAT(refusal({target, "--work", "reed"}), has("did you mean \"read\""));
    CHECK_THAT(refusal({target, "--set", "streams=300"}), has("256"));
    CHECK_THAT(expect(2, {"run", "sustained", "--dir", target, "--set", "streams=1,2"}).err, has("no sweep"));
    CHECK_THAT(expect(2, {"run", "sustained", "--dir", target, "--set", "time_limit=off"}).err,
               has("time_limit"));
    if (can_mount())
        CHECK_THAT(refusal({Disk({.mebibytes = 100}).path()}), has("free, but this needs 256 MiB"));
    CHECK(names_in(home.path()) == Words{"s.toml", "target"});
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(CommandBench, "sustained work tells the speeds before and after a cliff", "[slow][alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 700,
                     .modelled = true,
                     .seek_microseconds = 50,
                     .megabytes_per_second = 120,
                     .traits = {"cliff=120:10"}});
    const Outcome outcome = expect(0, {"run", "sustained", "--dir", disk.path(), "--set", "time_limit=24s",
                                       "--set", "block_size=1MiB", "--out", "r"});
    CHECK_THAT(outcome.err, has("may write up to 1 TiB") && has("never take more than"));
    CHECK_THAT(outcome.out, has("- Writing ran at ") && has(" for the first ") && has("█"));
    const Json report = json({"report", "r"});
    const auto change = std::ranges::find(report["speed_changes"], Json("write"),
                                          [](const Json& own) { return own["phase"]; });
    REQUIRE(change != report["speed_changes"].end());
    CHECK((*change)["bytes_per_second_after"] < 11.5e6);
    CHECK((*change)["after_bytes"] > (80_MiB).count);
    CHECK(report["timeline"].size() >= 20);
    CHECK(cells_named(report, "write")[0]["variant"]["bytes_per_second"] < 11.5e6);
    CHECK(cells_named(report, "read")[0]["variant"]["bytes_per_second"] !=
          cells_named(report, "write")[0]["variant"]["bytes_per_second"]);
    CHECK_THAT(expect(0, {"report", "r", "--format", "html"}).out, has("Speed over time"));
    write_file(home / "r.json", report.dump());
    CHECK(json({"report", "r.json"}) == report);
    CHECK(names_in(disk.path()).empty());
}

TEST_CASE_METHOD(CommandBench,
                 "sustained work keeps within the free space, and a stopped run keeps its timeline",
                 "[threads]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 320});
    Process run(command({"run", "sustained", "--dir", disk.path(), "--set", "time_limit=50s", "--out", "r"}),
                home.path());
    wait_for([this] { return std::filesystem::exists(home / "r"); });
    wait_for_trials("r", 8);
    const std::filesystem::space_info space = std::filesystem::space(disk.path());
    CHECK(space.available > space.capacity / 3);
    run.signal(SIGINT);
    CHECK(run.wait().status == -SIGINT);
    CHECK(json({"report", "r"})["timeline"].size() >= 8);
    CHECK(names_in(disk.path()).empty());
}

TEST_CASE_METHOD(CommandBench,
                 "files that were just written are read cold, and the result is kept away from them") {
    must_run({"sh", "-c", "for n in 1 2 3 4; do head -c 32M /dev/urandom > $0/f$n; done", target});
    const Outcome outcome =
        Process(Words{"env", "TMPDIR=" + home.path()} +
                    command({"how-many", "--files", ".", "--work", "read", "--format", "json"}),
                target)
            .wait();
    CHECK(!warned(Json::parse(outcome.out), "not_cold"));
    CHECK(names_in(target).size() == 4);
    CHECK_THAT(outcome.err, has("stored in " + home / "fsshare-how-many-"));
}
