// Faults as machines have them, on real file systems.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "fsshare/base/error.hpp"
#include "fsshare/os/file.hpp"
#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const Words endless_with_report{"--set", "rounds=1000000", "--set", "time_limit=1min", "--out",
                                "r",     "--format",       "json"};

class FaultBench : public Workbench {
public:
    /// Lets a run get going, causes the fault, and checks how the run ends.
    void expect_failure(const std::function<void()>& fault, const std::string& cause,
                        const Words& more = {}) const {
        Process run(command(run_arguments(endless_with_report + more)), home.path());
        wait_for_trials("r", 2);
        fault();
        const Outcome outcome = run.wait();
        CHECK(outcome.status == 1);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, has(cause) && has(target) && has("stored; see"));

        const Json report = json({"report", "r"});
        CHECK(report["complete"] == false);
        CHECK_FALSE(report["tables"][0]["cells"][0]["variant"]["values"].empty());
        CHECK_THAT(report["warnings"].dump(), has(cause));
    }
};

}  // namespace

TEST_CASE_METHOD(FaultBench, "a disk that fails a read, a write or a flush ends the run with the cause") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const auto [measure, setting, call] =
        GENERATE(table<std::string, std::string, std::string>({{"read", "direct=read", "read"},
                                                               {"read", "engine=io_uring", "read"},
                                                               {"write", "direct=write", "write"},
                                                               {"write", "executions=2", "flush"}}));
    const Disk disk({.modelled = true});
    target = disk.path();
    use_tables(table_of(measure));
    expect_failure([&, kind = measure] { disk.fail(kind); }, "Input/output error",
                   {"--set", setting, "--set", "io_size=256k", "--set", "block_size=256k"});
    CHECK_THAT(read_file(home / "r"), has("cannot " + call));
    disk.fail("none");
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(FaultBench, "a disk that somebody fills ends the run, and keeps only their file") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 32, .mkfs = {"-m", "0"}});
    target = disk.path();
    use_tables(table_of("write"));
    const auto fill = [this] {
        const File filler = File::open(target + "/filler", O_WRONLY | O_CREAT, 0600);
        Bytes size{0};
        wait_for([&] {
            while (::fallocate(filler.descriptor(), 0, static_cast<off_t>(size.count), 65536) == 0) {
                size += 64_KiB;
            }
            return read_file(home / "r").find(R"("record":"end")") != std::string::npos;
        });
    };
    expect_failure(fill, "space");
    CHECK(names_in(target) == Words{"filler"});
}

TEST_CASE_METHOD(FaultBench, "a read-only target is refused, and one that turns so ends the run") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mount = "errors=remount-ro"});
    target = disk.path();
    use_tables(table_of("write"));
    must_run({"mount", "-o", "remount,ro", target});
    CHECK_THAT(expect(2, run_arguments({"--out", "r"})).err, has("Read-only file system"));
    must_run({"mount", "-o", "remount,rw", target});
    expect_failure(
        [&] { write_file("/sys/fs/ext4/" + disk.device().substr(5) + "/trigger_fs_error", "test"); },
        "cannot");
}

TEST_CASE_METHOD(FaultBench, "a target that vanishes ends the run") {
    use_tables(table_of("write"));
    expect_failure([this] { std::filesystem::remove(target); }, "was removed");
}

TEST_CASE_METHOD(Workbench, "a second run in one directory is refused, until the first is gone") {
    Process first(command(run_arguments(endless_with_report)), home.path());
    wait_for_trials("r", 1);
    CHECK_THAT(expect(2, run_arguments({"--out", "second"})).err, has("another fsshare run is using"));
    CHECK_THAT(expect(2, {"advise", target}).err, has("another fsshare run is using"));
    wait_for_trials("r", 3);
    first.signal(SIGKILL);
    CHECK(first.wait().status == -SIGKILL);
    expect(0, run_arguments({"--out", "second", "--append"}));
    expect(0, run_arguments({"--dir", target + "/."}));
}

TEST_CASE_METHOD(Workbench, "where no result can be stored, the figures are still printed") {
    Words more{"--set", "file_size=1k"};
    SECTION("its folder cannot be made") {
        write_file(home / "fsshare-results", "mine");
    }
    SECTION("not even its header fits") {
        prefix = {"bash", "-c", R"(set -o pipefail; prlimit --fsize=2000 "$@" | cat)", "-"};
        more = more + Words{"--out", "r"};
    }
    const Outcome outcome = expect(1, run_arguments(more + Words{"--format", "json"}));
    CHECK(Json::parse(outcome.out)["tables"][0]["cells"][0]["ratio"] > 0);
    CHECK_THAT(outcome.err, has("the result will not be stored"));
    CHECK_FALSE(std::filesystem::exists(home / "r"));
}

TEST_CASE_METHOD(Workbench, "a result file that is removed midway is not said to be stored") {
    Process run(command(run_arguments({"--set", "rounds=1000000", "--set", "time_limit=4s", "--out", "r"})),
                home.path());
    wait_for_trials("r", 1);
    std::filesystem::remove(home / "r");
    const Outcome outcome = run.wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has("was removed during the run"));
    CHECK_THAT(outcome.out, has("95% range") && has("More: add --details"));
}

TEST_CASE_METHOD(Workbench, "a closed pipe ends the program as it does any other, and the result is whole") {
    prefix = {"bash", "-c", R"(exec 3> >(:); wait $!; exec env --default-signal=PIPE "$@" >&3)", "-"};
    CHECK_THAT(expect(-SIGPIPE, run_arguments({"--out", "r"})).err, has("the result is stored"));
    expect(-SIGPIPE, {"layout", "s.toml"});
    prefix.clear();
    CHECK(json({"report", "r"})["complete"] == true);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "a baseline of no time shows no inf or NaN in any format") {
    expect(0, run_arguments({"--out", "r", "--label", "a"}));
    std::string lines;
    const std::string stored = read_file(home / "r");
    for (const std::string_view line : split(trimmed(stored), '\n')) {
        Json record = Json::parse(line);
        if (record.value("trial", 1) == 0) record["measures"]["read"]["seconds"] = 0;
        lines += record.dump() + "\n";
    }
    write_file(home / "r", lines);
    for (const char* format : {"text", "csv", "markdown", "html"}) {
        for (const Words& call : {Words{"report", "r", "--spread"}, {"compare", "r", "r"}}) {
            CAPTURE(format, call[0]);
            CHECK_THAT(lower_case(expect(0, call + Words{"--format", format}).out),
                       !has("nan") && !has("inf"));
        }
    }
    CHECK(json({"report", "r"})["tables"][0]["cells"][0]["reason"] == "a trial took no measurable time");
}

TEST_CASE_METHOD(Workbench, "five thousand extents past 4 GiB, just written, are all found") {
    const File file = File::open(target + "/sparse", O_WRONLY | O_CREAT, 0600);
    const std::string page(4096, 'x');
    const auto offset_of = [](std::uint64_t extent) { return (5_GiB + 1_MiB * extent).count; };
    for (std::uint64_t extent = 0; extent < 5000; ++extent) {
        REQUIRE(::pwrite(file.descriptor(), page.data(), page.size(),
                         static_cast<off_t>(offset_of(extent))) == 4096);
    }
    const Json found = json({"layout", target, "--sync", "--extents", "--no-free-space"})["files"][0];
    CHECK(found["size"] == offset_of(4999) + 4096);
    CHECK(found["extents"].size() >= 5000);
    CHECK(found["extents"][4999]["logical"] == offset_of(4999));
}
