// `layout --measure`.

#include <csignal>

#include "fsshare/layout/fiemap.hpp"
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

/// Files that start with their number, created in a shuffled order.
void write_numbered(const std::string& directory, std::uint64_t count, Bytes size) {
    must_run({"mkdir", directory});
    for (std::uint64_t turn = 0; turn < count; ++turn) {
        std::string content = std::to_string(10'000 + permuted(turn, count, Seed(1)));
        const std::string path = std::filesystem::path(directory) / content;
        content.resize(size.count, ' ');
        write_file(path, content);
    }
}

/// The extents of the unnamed copies of such files that are on the disk by now, by their numbers.
std::map<std::string, std::vector<Extent>> copies_held_by(const Process& process) {
    std::map<std::string, std::vector<Extent>> copies;
    const std::string descriptors = "/proc/" + std::to_string(process.id()) + "/fd/";
    for (const std::string& descriptor : names_in(descriptors)) {
        const File file(::open((descriptors + descriptor).c_str(), O_PATH | O_CLOEXEC), descriptor);
        if (file.descriptor() < 0 || !S_ISREG(file.status().st_mode) || file.status().st_nlink > 0) continue;
        const File copy = File::open(file.descriptor_path(), O_RDONLY);
        std::vector<Extent> extents;
        std::string number(5, ' ');
        if (FiemapReader(false).read(copy.descriptor(),
                                     [&](const Extent& next) { extents.push_back(next); }) == 0 &&
            !extents.empty() && std::ranges::all_of(extents, &Extent::has_address) &&
            copy.read(number) == number.size())
            copies[number] = extents;
    }
    return copies;
}

}  // namespace

TEST_CASE_METHOD(Workbench, "the files are read cold against a copy, and stay as they were") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = GENERATE("ext4", "xfs", "btrfs"), .mount = "strictatime"});
    const std::string tree = disk.path() + "/tree";
    write_scattered(tree, 50);
    const std::string before = state_of(tree);
    const Json measured = json({"layout", tree, "--measure", "--set", "disk_cache=none", "--set",
                                "precision=off", "--out", "s"})["measured"];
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

TEST_CASE_METHOD(Workbench,
                 "the copy that is measured lies in order, without room to grow between its files") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs", "btrfs");
    const auto [count, size] = GENERATE(std::pair(400U, 32_KiB), std::pair(100U, 200_KiB));
    CAPTURE(type, count);
    // A slow disk makes the writer sleep, and wake on any CPU.
    const Disk disk({.type = type,
                     .mebibytes = 1200,
                     .modelled = true,
                     .seek_microseconds = 1000,
                     .megabytes_per_second = 60});
    write_numbered(disk.path() + "/tree", count, size);
    Process measuring(command({"layout", disk.path() + "/tree", "--measure", "--set", "disk_cache=none",
                               "--set", "precision=off"}),
                      home.path());
    std::map<std::string, std::vector<Extent>> copies;
    wait_for([&, all = count] { return (copies = copies_held_by(measuring)).size() == all; });
    measuring.signal(SIGKILL);
    measuring.wait();

    unsigned breaks = 0;
    Bytes end = copies.begin()->second.front().physical;
    for (const auto& [number, extents] : copies) {
        for (const Extent& extent : extents) {
            if (extent.logical >= size) break;
            if (extent.physical != end) ++breaks;
            end = extent.physical + std::min(extent.length, size - extent.logical);
        }
    }
    // The allocator's runs of free space end now and then.
    CHECK(breaks <= 10);
}

TEST_CASE_METHOD(Workbench, "a large tree and a large file are sampled within the limits", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.mebibytes = 1200, .mkfs = {"-N", "20000"}});
    write_scattered(disk.path() + "/tree", 3000);
    must_run({"dd", "if=/dev/zero", "of=" + disk.path() + "/large", "bs=1M", "count=400", "conv=fsync"});
    const Json tree = json({"layout", disk.path() + "/tree", "--measure", "--set", "disk_cache=none", "--set",
                            "precision=off"})["measured"];
    CHECK((tree["sampled"] == true && tree["files"] > 300 && tree["files"] <= 2000));
    const Json large = json({"layout", disk.path() + "/large", "--measure", "--set", "disk_cache=none",
                             "--set", "precision=off"})["measured"];
    CHECK((large["sampled"] == true && large["files"] == 1));
    CHECK((large["bytes"].get<Bytes>() > 240_MiB && large["bytes"].get<Bytes>() <= 257_MiB));
    CHECK_FALSE((flagged(tree, "not_cold") || flagged(large, "not_cold")));
}

TEST_CASE_METHOD(Workbench, "a measurement that is killed leaves nothing behind") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({});
    write_scattered(disk.path() + "/tree", 100);
    const std::string free = free_blocks_of(disk.path());
    Process measuring(command({"layout", disk.path() + "/tree", "--measure", "--set", "disk_cache=none",
                               "--set", "precision=off"}),
                      home.path());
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

TEST_CASE_METHOD(Workbench, "the copy keeps within its limit where every file gets much space") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const bool has_clusters = GENERATE(true, false);
    const Disk disk(has_clusters ? DiskOptions{.mebibytes = 2000,
                                               .mkfs = {"-O", "bigalloc", "-C", "4194304", "-N", "1000"}}
                                 : DiskOptions{.type = "xfs", .mebibytes = 2000});
    const std::string tree = disk.path() + "/tree";
    write_scattered(tree, 200);
    if (!has_clusters) must_run({"xfs_io", "-c", "extsize 4m", disk.path()});
    const Json measured =
        json({"layout", tree, "--measure", "--set", "disk_cache=none", "--set", "precision=off"})["measured"];
    CHECK(measured["sampled"] == true);
    CHECK((measured["files"] > 20 && measured["files"] <= 100));
    if (has_clusters) return;

    must_run({"fallocate", "-l", "1800M", disk.path() + "/filler"});
    CHECK_THAT(expect(2, {"layout", tree, "--measure"}).err, has("for a copy, but"));
    must_run({"xfs_io", "-c", "extsize 64m", disk.path()});
    CHECK_THAT(expect(2, {"layout", tree, "--measure"}).err, has("at most 400 MiB"));
}

TEST_CASE_METHOD(Workbench,
                 "the measured copy of a tree lacks the tree's own hint, as the advised one does") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = "xfs"});
    const std::string tree = disk.path() + "/tree";
    write_scattered(tree, 200);
    must_run({"xfs_io", "-c", "extsize 4m", tree});
    // With the hint, these copies would need 800 MiB.
    const Json measured =
        json({"layout", tree, "--measure", "--set", "disk_cache=none", "--set", "precision=off"})["measured"];
    CHECK((measured["sampled"] == false && measured["files"] == 200));
}

TEST_CASE_METHOD(Workbench, "a hole at the end of each file adds nothing to the copy of a sample") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.mebibytes = 200, .mkfs = {"-N", "5000"}});
    write_scattered(disk.path() + "/tree", 1000);
    must_run({"sh", "-c", R"(truncate -s 16M "$0"/tree/*)", disk.path()});
    const Json measured = json({"layout", disk.path() + "/tree", "--measure", "--set", "disk_cache=none",
                                "--set", "precision=off"})["measured"];
    CHECK((measured["sampled"] == true && measured["files"] > 300));
}

TEST_CASE_METHOD(Workbench, "a user's umask does not hinder the copy") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({});
    write_scattered(disk.path() + "/tree", 10);
    must_run({"chown", "-R", "65534", disk.path()});
    drop_privileges();
    prefix = prefix + Words{"sh", "-c", R"(umask 777 && exec "$@")", "sh"};
    CHECK(json({"layout", disk.path() + "/tree", "--measure", "--set", "disk_cache=none", "--set",
                "precision=off"})["measured"]["files"] == 10);
}
