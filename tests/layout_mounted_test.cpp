#include "support/disk.hpp"
#include "support/layouts.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

int filefrag(const std::string& path) {
    const std::string text = must_run({"filefrag", "-s", path});
    return std::stoi(text.substr(text.rfind(": ") + 2));
}

}  // namespace

TEST_CASE_METHOD(Workbench, "FIEMAP's fragments are filefrag's") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = GENERATE("ext3", "ext4", "xfs", "btrfs")});
    populate(disk.path());
    drop_privileges();
    must_run({"rm", "-rf", disk.path() + "/lost+found"});
    const Json layout = json({"layout", disk.path()});
    CHECK(paths_in(layout, disk.path()) == populated());
    for (const auto& [path, file] : by_path(layout)) CHECK(file["fragments"] == filefrag(path));
    CHECK(layout["free_space"].is_null() == (layout["volumes"][0]["type"] == "btrfs"));
}

TEST_CASE_METHOD(Workbench, "an image gives what the kernel gave, and is refused while mounted") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const DiskOptions options =
        GENERATE(DiskOptions{.type = "ext3"}, DiskOptions{}, DiskOptions{.mkfs = {"-b", "1024"}},
                 DiskOptions{.mkfs = {"-O", "inline_data,orphan_file"}},
                 DiskOptions{.mkfs = {"-O", "bigalloc", "-C", "16384"}});
    Disk disk(options);
    CAPTURE(options.type, options.mkfs);
    populate(disk.path());
    if (options.type == "ext4") must_run({"fallocate", "--keep-size", "-l", "3M", disk.path() + "/sub/b"});
    const std::string root = disk.path();
    const Json live = json({"layout", root, "--extents", "--sync", "--out", "live"});
    for (const std::string& path : {disk.device(), disk.image()}) {
        CHECK_THAT(expect(2, {"layout", "--image", path}).err, has("is mounted") && has("unmount"));
    }
    disk.unmount();

    const Json image = json({"layout", "--image", disk.device(), "--extents", "--out", "image"});
    REQUIRE(paths_in(image) == paths_in(live, root));
    auto live_files = by_path(live, root);
    for (const auto& [path, file] : by_path(image)) CHECK((file["extents"] == live_files[path]["extents"]));
    CHECK(image["summary"] == live["summary"]);
    // Mounted anew, because the allocator's reservations in memory count as used.
    const Mounted again({"mount", "-o", "ro", disk.device()});
    CHECK(image["free_space"] == json({"layout", again.path()})["free_space"]);
    CHECK(json({"compare", "live", "image"})["files"].empty());
}

TEST_CASE_METHOD(Workbench,
                 "a mounted partition of an image is refused even without root, and the other is not") {
    SKIP_UNLESS(can_mount(), mount_reason)
    must_run({"sh", "-c",
              R"(cd "$0" && truncate -s 40M disk && printf '1MiB,16MiB\n17MiB,16MiB\n' | sfdisk -q disk &&
        mkfs.ext4 -qF -E offset=1048576 disk 16M && mkfs.ext4 -qF -E offset=17825792 disk 16M)",
              home.path()});
    const Mounted first({"mount", "-o", "loop,offset=1048576", home / "disk"});
    drop_privileges();
    CHECK_THAT(expect(2, {"layout", "--image", "disk", "--partition", "1"}).err,
               has("is mounted as /dev/loop"));
    expect(0, {"layout", "--image", "disk", "--partition", "2"});
}

TEST_CASE_METHOD(Workbench, "data that is not yet placed is said to be, until --sync places it", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = GENERATE("ext4", "xfs", "btrfs")});
    write_file(disk.path() + "/f", std::string(100'000, 'x'));
    const Json waiting = json({"layout", disk.path(), "--extents"})["files"][0];
    CHECK(waiting["fragments"].is_null());
    CHECK(waiting["extents"][0]["flags"] == Json::array({"unplaced"}));
    CHECK(json({"layout", disk.path() + GENERATE("", "/f"), "--sync"})["files"][0]["fragments"] == 1);
}

TEST_CASE_METHOD(Workbench, "compressed, shared and subvolume files are told for what they are") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "btrfs", .mount = "compress=zstd"});
    must_run({"sh", "-c", R"(cd "$0" && yes | head -c 1M >text && head -c 1M /dev/urandom >noise &&
        btrfs subvolume create sub && cp --reflink=always noise sub/copy)",
              disk.path()});
    const Json layout = json({"layout", disk.path(), "--sync", "--extents"});
    auto files = by_path(layout, disk.path());
    CHECK(files["/text"]["reason"] == "compressed");
    CHECK(files["/sub/copy"]["extents"] == files["/noise"]["extents"]);
    CHECK(layout["summary"]["shared_bytes"] == (2_MiB).count);
    CHECK(json({"layout", disk.path() + "/noise", disk.path() + "/sub"})["volumes"].size() == 1);
}

TEST_CASE_METHOD(Workbench, "a scan stays on its file system, and keeps those of several paths apart") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk outer({});
    const Disk inner({.type = "xfs"});
    write_file(outer.path() + "/f", "x");
    write_file(inner.path() + "/g", "x");
    must_run({"mkdir", outer.path() + "/inner"});
    prefix = {"unshare",
              "--mount",
              "sh",
              "-c",
              "mount --bind " + inner.path() + " " + outer.path() + "/inner && exec \"$@\"",
              "-"};
    const Json alone = json({"layout", outer.path(), "--sync"});
    CHECK(paths_in(alone, outer.path()) == Words{"/f"});
    CHECK(alone["warnings"][0]["code"] == "other_mounts");
    const Json both = json({"layout", outer.path(), outer.path() + "/inner", "--sync"});
    CHECK(both["summary"]["files"] == 2);
    CHECK(both["summary"]["switches"] == 0);
    CHECK(both["volumes"][1]["free_space"]["bytes"] > 0);
}

TEST_CASE_METHOD(Workbench,
                 "a run shows the fragments that each arm left, and when delayed allocation hid them",
                 "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "btrfs"});
    const Json cells =
        json({"run", "residual-fragmentation", "--dir", disk.path(), "--set", "disk_cache=none", "--set",
              "file_size=1m", "--set", "rounds=1", "--set", "warmup=0", "--out", "r"})["tables"][0]["cells"];
    CHECK(cells[0]["variant"]["fragments_per_file"] == 1);
    CHECK(cells[1]["baseline"]["fragments_per_file"] < 4);
    CHECK(cells[1]["variant"]["fragments_per_file"] == 32);
    CHECK_THAT(expect(0, {"report", "r"}).out,
               has("leaves 32 fragments a file") && has("(delayed allocation)"));
    CHECK_THAT(expect(0, {"report", "r", "--details"}).out, has("AAAAAABBBBBBCCCCCCDDDDDD"));
}
