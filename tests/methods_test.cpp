#include <csignal>

#include "fsshare/io/transfer.hpp"
#include "support/disk.hpp"
#include "support/traces.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Words set(const Words& assignments) {
    Words arguments;
    for (const std::string& assignment : assignments) arguments = arguments + Words{"--set", assignment};
    return arguments;
}

std::string table_varying(const std::string& measure, const std::string& variant) {
    return "[[table]]\nname = 't'\nmeasure = '" + measure + "'\nbaseline = {}\nvariant = { " + variant +
           " }\n";
}

std::ptrdiff_t lines_with(const std::string& log_path, std::string_view word) {
    return std::ranges::count_if(split(read_file(log_path), '\n'), [word](std::string_view line) {
        return line.find(word) != std::string_view::npos;
    });
}

const Words uring = set({"engine=io_uring", "depth=8"});

}  // namespace

#define NEED_IO_URING() SKIP_UNLESS(!io_uring_obstacle(1), "io_uring is unavailable")

TEST_CASE_METHOD(Workbench, "threads report each stream, on both engines and with O_DIRECT", "[threads]") {
    NEED_IO_URING()
    use_tables(table_varying("read", "read = 'parallel'"));
    const Words engine = GENERATE(Words{}, uring);
    const Json cell =
        first_cell(engine + set({"files=3", "write=parallel", "write_access=shuffled", "read_access=random",
                                 "verify=true", GENERATE("direct=none", "direct=both")}));
    const Json& arm = cell["variant"];
    CHECK((arm["streams"].size() == 2 && arm["streams"][0].size() == 3 &&
           arm["streams"][0][2] <= arm["values"][0]));
    CHECK((0 < arm["latency"]["p50"] && arm["latency"]["p50"] <= arm["latency"]["p999"] &&
           arm["latency"]["p999"] <= arm["latency"]["max"]));
    CHECK_FALSE(cell["baseline"].contains("streams"));
    CHECK((flagged(cell, "verify") && !flagged(cell, "not_cold")));
}

TEST_CASE_METHOD(Workbench, "a signal stops threads and rings, and leaves nothing", "[threads]") {
    NEED_IO_URING()
    use_tables(table_varying("write", "directories = 'per_file'"));
    const int number = GENERATE(SIGTERM, SIGINT);
    Process process(
        command(run_arguments(uring + set({"write=parallel", "sync=true", "file_size=4m", "rounds=100000"}) +
                              Words{"--out", "r"})),
        home.path());
    wait_for_trials("r", 2);
    process.signal(number);
    CHECK(process.wait().status == -number);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "io_uring submits in batches, and no call goes past it") {
    NEED_IO_URING()
    trace({"-e", "trace=pread64,pwrite64,io_uring_enter"});
    const Json arm = first_cell(uring + set({"cache=warm"}))["variant"];
    CHECK(calls_in(home / "trace", "p(?:read|write)64").empty());
    CHECK(lines_with(home / "trace", ">, 8, 1, IORING_ENTER_GETEVENTS") >= 4 * 64 / 8);
    CHECK(arm["file_switches"] == Json{{"submitted", 63}, {"completed", 63}});
    CHECK(arm["depth"] > 1);
}

TEST_CASE_METHOD(Workbench, "io_uring falls back on what the kernel allows, and survives interrupted waits") {
    NEED_IO_URING()
    const std::string fault =
        GENERATE("io_uring_setup:error=EINVAL:when=1..2", "io_uring_register:error=ENOMEM",
                 "io_uring_enter:error=EINTR:when=2+3", "io_uring_enter:error=EAGAIN:when=2+3");
    trace({"-e", "inject=" + fault});
    CHECK(first_cell(uring + set({"verify=true"}))["ratio"] > 0);
    CHECK(lines_with(home / "trace", "(INJECTED)") >= 2);
}

TEST_CASE_METHOD(Workbench, "buffers beyond the limit on locked memory are used unregistered") {
    NEED_IO_URING()
    drop_privileges();
    prefix = Words{"prlimit", "--memlock=1000000"} + prefix;
    CHECK(first_cell(set({"engine=io_uring", "depth=64", "verify=true"}))["ratio"] > 0);
}

TEST_CASE_METHOD(Workbench, "a blocked io_uring is explained, and no other engine stands in") {
    trace({"-e", std::string("inject=io_uring_setup:error=") + GENERATE("EPERM", "ENOSYS")});
    CHECK_THAT(expect(2, run_arguments(uring)).err, has("io_uring is unavailable") && has("seccomp"));
    const Json cells = json(run_arguments(set({"engine=sync,io_uring"})))["tables"][0]["cells"];
    CHECK(cells[0]["ratio"] > 0);
    CHECK((cells[1]["verdict"] == "unsupported" && cells[1]["ratio"].is_null()));
}

TEST_CASE_METHOD(Workbench, "impossible combinations are refused with the cause") {
    const auto [keys, cause] = GENERATE(table<Words, std::string>({
        {{"depth=32"}, "needs engine = \"io_uring\""},
        {{"direct=both", "block_size=1000"}, "O_DIRECT needs an alignment"},
        {{"direct=write", "file_size=1000001"}, "file size of 1000001 B"},
        {{"direct=read", "prefetch=1m"}, "bypass the page cache"},
        {{"read_access=random", "prefetch=1m"}, "needs sequential reads"},
        {{"write=parallel", "files=2000"}, "limit is 1024 threads"},
    }));
    CHECK_THAT(expect(2, run_arguments(set(keys))).err, has(cause));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "both arms of a shuffled write take the blocks in the same order") {
    use_tables(table_varying("write", "sync = true"));
    trace({"-e", "trace=pwrite64"});
    expect(0, run_arguments(set({"write_access=shuffled", "files=1", "rounds=1"})));
    std::string offsets = calls_in(home / "trace", "pwrite64");
    std::erase_if(offsets, [](char letter) { return letter >= 'a'; });
    CHECK(offsets.substr(0, offsets.size() / 2) == offsets.substr(offsets.size() / 2));
    CHECK_THAT(offsets, !has("0 32768 65536 98304"));
}

TEST_CASE_METHOD(Workbench, "preallocation, advice and prefetch reach the kernel as asked") {
    trace({"-e", "trace=fallocate,/fadvise"});
    expect(0, run_arguments(set({"preallocate=384k", "advice=random", "prefetch=512k", "rounds=1"})));
    const std::string log = read_file(home / "trace");
    CHECK_THAT(log, has(", 0, 0, 393216)") && has(", 0, 393216, 393216)") && has(", 0, 786432, 262144)"));
    CHECK(lines_with(home / "trace", "POSIX_FADV_RANDOM") == 4);
    std::uint64_t requested = 0;
    for (const std::string_view line : split(log, '\n')) {
        const std::size_t end = line.find(", POSIX_FADV_WILLNEED");
        if (end != std::string_view::npos) {
            requested += std::stoull(std::string(line.substr(line.rfind(' ', end))));
        }
    }
    CHECK(requested == (4_MiB).count);
}

TEST_CASE_METHOD(Workbench, "shuffled writes preallocate each step once, when they reach it") {
    trace({"-e", "trace=fallocate"});
    expect(0, run_arguments(set({"preallocate=128k", "write_access=shuffled"})));
    CHECK(lines_with(home / "trace", ", 131072) = 0") == 16);
}

TEST_CASE_METHOD(Workbench, "a queue that cannot fill, and a verify that reads nothing, are pointed out") {
    NEED_IO_URING()
    use_tables(table_of("write"));
    const Json report = json(run_arguments(uring + set({"sync=fdatasync", "verify=true"})));
    CHECK(report["warnings"][0]["code"] == "not_verified");
    CHECK(report["tables"][0]["cells"][0]["variant"]["depth"] == 1);
    CHECK(flagged(report["tables"][0]["cells"][0], "shallow"));
}

TEST_CASE_METHOD(Workbench, "an extent size hint counts towards the space needed") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "xfs"});
    target = disk.path();
    CHECK_THAT(expect(2, run_arguments(set({"files=40", "extent_hint=16m"}))).err,
               has("smaller extent_hint"));
}

TEST_CASE_METHOD(Workbench, "each remedy removes the fragments of O_DIRECT writes on XFS") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "xfs"});
    target = disk.path();
    use_tables(table_varying("write", GENERATE("preallocate = 'all'", "preallocate = '1m'",
                                               "extent_hint = '1m'", "directories = 'per_file'")));
    const Json cell = first_cell(set({"write=interleaved", "direct=write", "file_size=4m"}));
    CHECK(cell["baseline"]["fragments_per_file"] > 64);
    CHECK(cell["variant"]["fragments_per_file"] <= 5);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "what a file system lacks is unsupported, with the reason, and the rest runs") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const auto [options, key, reason] = GENERATE(table<DiskOptions, std::string, std::string>({
        {{.type = "ext3"}, "preallocate=none,all", "ext3 cannot preallocate"},
        {{.type = "ext4"}, "extent_hint=none,1m", "ext4 has no extent size hints"},
        {{.type = "btrfs"}, "extent_hint=none,1m", "btrfs has no extent size hints"},
        {{.type = "xfs"}, "extent_hint=none,5000", "multiple of 4 KiB"},
        {{.type = "ext4", .mount = "data=journal"}, "direct=none,both", "O_DIRECT"},
    }));
    const Disk disk(options);
    target = disk.path();
    const Json cells = json(run_arguments(set({key})))["tables"][0]["cells"];
    CHECK(cells[0]["ratio"] > 0);
    CHECK(cells[1]["verdict"] == "unsupported");
    CHECK_THAT(cells[1]["reason"].get<std::string>(), has(reason));
}

TEST_CASE_METHOD(Workbench, "O_DIRECT takes the device's own alignment, and a page on btrfs") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string type = GENERATE("ext4", "btrfs");
    const Disk disk({.type = type, .direct_io = false});
    target = disk.path();
    const Outcome outcome =
        expect(type == "ext4" ? 0 : 2,
               run_arguments(set({"direct=both", "file_size=8k", "block_size=512", "verify=true"})));
    if (type == "btrfs") CHECK_THAT(outcome.err, has("alignment of 4 KiB"));
}

TEST_CASE_METHOD(Workbench,
                 "files in directories of their own are kept and cleaned up without unnamed files too") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string backing = target;
    const Mounted fuse({"bindfs", backing});
    if (GENERATE(false, true)) target = fuse.path();
    expect(0, run_arguments(set({"directories=per_file"}) + Words{"--keep"}));
    REQUIRE(names_in(backing).size() == 1);
    CHECK(names_in(backing + "/" + names_in(backing)[0]) == Words{"file-0", "file-1"});
}
