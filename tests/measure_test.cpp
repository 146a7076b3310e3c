// `layout --measure`.

#include <csignal>

#include "support/disk.hpp"
#include "support/layouts.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string state_of(const std::string& tree) {
    return must_run({"stat", "-c", "%n %i %s %x %y %z", tree, tree + "/10000", tree + "/10001"});
}

std::string free_blocks_of(const std::string& directory) {
    return must_run({"sh", "-c", R"(sync -f "$0"; stat -f -c '%f %d' "$0")", directory});
}

}  // namespace

TEST_CASE_METHOD(Workbench, "the files are read cold against a copy, and stay as they were") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = GENERATE("ext4", "xfs", "btrfs"), .mount = "strictatime"});
    const std::string tree = disk.path() + "/tree";
    write_scattered(tree, 50);
    const std::string before = state_of(tree);
    const Json measured = json({"layout", tree, "--measure", "--out", "s"})["measured"];
    CHECK(state_of(tree) == before);
    CHECK(names_in(tree).size() == 50);

    CHECK((measured["low"] <= measured["ratio"] && measured["ratio"] <= measured["high"]));
    CHECK(measured["ratio"].get<double>() ==
          Approx(measured["seconds"].get<double>() / measured["copy_seconds"].get<double>()));
    CHECK(measured["files"] == 50);
    CHECK(measured["bytes"] == 50 * 32768);
    CHECK(measured["sampled"] == false);
    CHECK_FALSE(flagged(measured, "not_cold"));
    CHECK(json({"report", "s"})["measured"] == measured);
    CHECK_THAT(expect(0, {"report", "s"}).out, has("- Measured: reading 50 files"));
    CHECK(json({"report", "s", "10000"}).at("measured").is_null());
}

TEST_CASE_METHOD(Workbench, "a large tree and a large file are sampled within the limits", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.mebibytes = 1200, .mkfs = {"-N", "20000"}});
    write_scattered(disk.path() + "/tree", 3000);
    must_run({"dd", "if=/dev/zero", "of=" + disk.path() + "/large", "bs=1M", "count=400", "conv=fsync"});
    const Json tree = json({"layout", disk.path() + "/tree", "--measure"})["measured"];
    CHECK((tree["sampled"] == true && tree["files"] > 300 && tree["files"] <= 2000));
    const Json large = json({"layout", disk.path() + "/large", "--measure"})["measured"];
    CHECK((large["sampled"] == true && large["files"] == 1));
    CHECK((large["bytes"].get<Bytes>() > 240_MiB && large["bytes"].get<Bytes>() <= 257_MiB));
    CHECK_FALSE((flagged(tree, "not_cold") || flagged(large, "not_cold")));
}

TEST_CASE_METHOD(Workbench, "a measurement that is killed leaves nothing behind") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({});
    write_scattered(disk.path() + "/tree", 100);
    const std::string free = free_blocks_of(disk.path());
    Process measuring(command({"layout", disk.path() + "/tree", "--measure"}), home.path());
    wait_for([&] { return free_blocks_of(disk.path()) != free; });
    measuring.signal(SIGKILL);
    CHECK(measuring.wait().status == -SIGKILL);
    wait_for([&] { return free_blocks_of(disk.path()) == free; });
    CHECK(names_in(disk.path() + "/tree").size() == 100);
}

TEST_CASE_METHOD(Workbench, "what cannot be measured is refused with the cause") {
    CHECK_THAT(expect(2, {"layout", "target", "--measure"}).err, has("nothing to read"));
    CHECK_THAT(expect(2, {"layout", "--image", "s.toml", "--measure"}).err, has("mount the image"));
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.mebibytes = 64});
    const std::string file = disk.path() + "/f";
    must_run({"dd", "if=/dev/zero", "of=" + file, "bs=1M", "count=40", "conv=fsync"});
    CHECK_THAT(expect(2, {"layout", file, "--measure"}).err, has("for a copy, but") && has("free"));
    CHECK_THAT(expect(2, {"layout", file, "s.toml", "--measure"}).err, has("one file system"));
    drop_privileges();
    CHECK_THAT(expect(2, {"layout", file, "--measure"}).err, has("without changing its access time"));
    CHECK(names_in(disk.path()) == Words{"f"});
}
