#include <csignal>

#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE_METHOD(Workbench, "on each file system, reads are cold and the device is found and counted",
                 "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string type = GENERATE("ext3", "ext4", "xfs", "btrfs");
    const Disk disk({.type = type});
    target = disk.path();
    use_tables(table_of("read") + table_of("write"));
    const Json report =
        json(run_arguments({"--set", "file_size=4MiB", "--set", GENERATE("cache=evict", "cache=drop")}));
    CHECK(report["label"] == disk.device().substr(5) + "-" + type);
    CHECK(report["device"]["readahead"] > 0);
    CAPTURE(steady_warnings(report));
    CHECK(steady_warnings(report).empty());
    for (const Json& table : report["tables"]) CHECK(table["cells"][0]["variant"]["requests"] >= 2);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "an overlay is followed to the device of its upper layer", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({});
    must_run({"mkdir", disk.path() + "/upper", disk.path() + "/work"});
    const Mounted overlay(
        {"mount", "-t", "overlay", "-o",
         "lowerdir=" + target + ",upperdir=" + disk.path() + "/upper,workdir=" + disk.path() + "/work",
         "overlay"});
    target = overlay.path();
    const Json report = json(run_arguments());
    CHECK(report["device"]["name"] == disk.device().substr(5));
    CAPTURE(steady_warnings(report));
    CHECK(steady_warnings(report).empty());
}

TEST_CASE_METHOD(Workbench, "a loop device that its backing file caches is not called cold") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.direct_io = false});
    target = disk.path();
    CHECK_THAT(expect(0, run_arguments()).out, has("Warning (cached_loop)") && !has("reads were cold"));
}

TEST_CASE_METHOD(Workbench, "a device that never goes quiet is measured and flagged", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({});
    target = disk.path();
    const Process noise({"dd", "if=" + disk.device(), "of=/dev/null", "bs=512", "iflag=direct"});
    CHECK(flagged(first_cell(), "not_quiet"));
}

TEST_CASE_METHOD(Workbench, "a disk with room for one set of files is enough") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = GENERATE("ext4", "xfs", "btrfs")});
    target = disk.path();
    use_tables(table_of("write"));
    const std::uint64_t free = json(run_arguments({"--dry-run"}))["space_free"];
    CHECK(first_cell({"--set", "file_size=" + std::to_string(free * 3 / 10)})["ratio"] > 0);
}

TEST_CASE_METHOD(Workbench, "without unnamed files, a run cleans up after itself or after a killed one") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string backing = target;
    const Mounted fuse({"bindfs", backing});
    target = fuse.path();
    const int number = GENERATE(SIGTERM, SIGKILL);

    Process process(command(run_arguments({"--set", "rounds=1000000", "--out", "r"})), home.path());
    wait_for_trials("r", 2);
    const Words in_use = names_in(backing);
    REQUIRE(in_use.size() == 1);
    expect(2, run_arguments());
    CHECK(names_in(backing) == in_use);
    process.signal(number);
    CHECK(process.wait().status == -number);
    CHECK(names_in(backing) == (number == SIGKILL ? in_use : Words{}));

    expect(0, run_arguments({"--keep"}));
    REQUIRE(names_in(backing).size() == 1);
    CHECK(names_in(backing + "/" + names_in(backing)[0]) == Words{"file-0", "file-1"});
}

TEST_CASE_METHOD(Workbench, "files get names on a btrfs too old to flush unnamed ones") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "btrfs"});
    target = disk.path();
    trace({"-e", "trace=pwrite64", "setarch", "--uname-2.6"});
    expect(0, run_arguments());
    CHECK_THAT(read_file(home / "trace"), has("/file-1>"));
    CHECK(names_in(target).empty());
}
