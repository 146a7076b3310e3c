// `mend` moves what gains, and changes nothing else.

#include "fsshare/base/encoding.hpp"
#include "fsshare/os/clock.hpp"
#include "support/mending.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE("files and a tree are mended in place, and a second run moves nothing") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const DiskOptions options =
        GENERATE(DiskOptions{.mount = "strictatime"}, DiskOptions{.mkfs = {"-b", "1024"}},
                 DiskOptions{.type = "xfs", .mount = "strictatime"},
                 DiskOptions{.type = "xfs", .mkfs = {"-d", "extszinherit=64"}},
                 DiskOptions{.type = "btrfs", .mount = "strictatime"});
    CAPTURE(options.type, options.mkfs);
    MendingBench on(options);
    on.tangle("d/videos", 4, 2_MiB);
    // An extent size hint fills its holes with space that cannot be moved.
    if (options.type != "xfs" || options.mkfs.empty()) on.tangle("d/sparse", 1, 2_MiB, 4_MiB);
    on.scatter("d/mails", 120, {Bytes{30'001}, 8_KiB, Bytes{200'001}});
    on.prepare(
        "cd d/videos && ln f0 ../../outside && chown 12:34 f1 && chmod 6751 f1 && setfacl -m u:7:r f2 && "
        "chattr +d f2 && "
        "setfattr -n trusted.a -v b f3 && setfattr -n security.capability -v "
        "0x0000000200200000000000000000000000000000 f3 && "
        "fallocate -n -o 2M -l 1M f0 && sync -f .");
    const std::string identity = on.identity("d");
    const double slow = on.seconds_by_name("d");

    const Json dry = on.mend({"d", "--dry-run"});
    CHECK(dry["files"].at(0)["outcome"] == "would_mend");
    CHECK(on.seconds_by_name("d") == slow);

    const Json report = on.mend({"d"});
    INFO(report["findings"]);
    CHECK(report["summary"]["mended"] >= 120);
    CHECK(report["summary"]["left"] == 0);
    CHECK(report["summary"]["moved_bytes"] == dry["summary"]["moved_bytes"]);
    CHECK(report["summary"]["seconds_before"].get<double>() == Approx(slow));
    CHECK(report["summary"]["seconds_after"].get<double>() == Approx(on.seconds_by_name("d")));
    CHECK(on.seconds_by_name("d") < slow / 5);
    CHECK(on.identity("d") == identity);
    CHECK(on.layout_of("d")["remedy"].is_null());
    CHECK(on.mend({"d"})["files"].empty());
    CHECK(names_in(on.disk.path()) == Words{"d", "outside"});
    CHECK(on.disk.is_sound_after_a_restart());
}

TEST_CASE("only the bad stretch of a large file moves, and its tidy neighbours stay") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on({.type = GENERATE("ext4", "xfs", "btrfs"), .mebibytes = 600});
    on.tangle("d", 1, 2_MiB);
    on.prepare(
        "dd if=/dev/zero of=d/f0 bs=1M count=40 seek=2 conv=notrunc,fsync && head -c 1M /dev/zero > d/g && "
        "sync -f .");
    const std::vector<Extent> neighbour = extents_at(on.at("d/g"));
    const Json report = on.mend({"d"});
    CHECK(report["files"].size() == 1);
    CHECK(report["summary"]["moved_bytes"] >= (2_MiB).count);
    CHECK(report["summary"]["moved_bytes"] < (20_MiB).count);
    CHECK(fragments_at(on.at("d/f0")) < 6);
    CHECK(extents_at(on.at("d/g")) == neighbour);
}

TEST_CASE("a tree that is larger than the free space is mended, and the disk never fills up", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs", "btrfs");
    const bool is_tangled = GENERATE(true, false);
    CAPTURE(type, is_tangled);
    const MendingBench on({.type = type});
    for (const char* folder : {"d/a", "d/b", "d/c", "d/d"})
        is_tangled ? on.tangle(folder, 4, 4_MiB) : on.scatter(folder, 512);
    on.prepare("fallocate -l $(($(df -B1 --output=avail . | tail -1) - 32000000)) filler && sync -f .");
    const std::string identity = on.identity("d");
    const double slow = on.seconds_by_name("d");
    Process watcher(
        {"sh", "-c",
         "while [ ! -e stop ]; do df -B1 --output=avail . | tail -1; sleep 0.01; done | sort -n | head -1"},
        on.disk.path());
    INFO(on.mend({"d"})["findings"]);
    on.prepare("touch stop");
    CHECK(std::stoull(watcher.wait().out) > 8'000'000);
    // On btrfs even a short gap counts as a seek, and there is little room to get past the gaps.
    CHECK(on.seconds_by_name("d") < slow / (type == "btrfs" && !is_tangled ? 1.5 : 4));
    CHECK(on.identity("d") == identity);
    CHECK(on.mend({"d"})["summary"]["moved_bytes"] == 0);
}

TEST_CASE("later batches do not fall into the gaps that earlier ones have left") {
    SKIP_UNLESS(can_mount(), mount_reason);
    MendingBench on({.type = GENERATE("ext4", "xfs", "btrfs"), .mebibytes = 1000});
    on.scatter("d", 1000);
    on.bench.prefix = {"prlimit", "--nofile=832"};
    CHECK(on.mend({"d"})["summary"]["left"] == 0);
    CHECK(on.layout_of("d")["read_orders"][0]["jumps"] < 30);
}

TEST_CASE("a file is left if the free space would place it no better, or is too small") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs");
    CAPTURE(type);
    const MendingBench on({.type = type});
    on.tangle("d", 1, 1_MiB);
    static_cast<void>(on.shell("cat /dev/zero > rest; sync -f ."));
    const std::vector<Extent> extents = extents_at(on.at("d/f0"));
    CHECK_THAT(why_left(on.mend({"d"})), has("too little free space"));
    const File rest = File::open(on.at("rest"), O_WRONLY);
    for (off_t hole = 0; hole < 2000; ++hole)
        ::fallocate(rest.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, hole * 131'072, 20'480);
    rest.sync_file_system();
    // These take the long runs that the file system had held back.
    // ext4 fills holes first, and XFS does not show what it would hand out.
    for (std::size_t plug = 0, fragments = 0; type == "xfs" ? fragments < 5 : on.layout_of("d")["free_space"]["largest"] > (128_KiB).count; ++plug) {
        on.prepare(
            fmt::format("fallocate -l {} d/plug{} && sync -f .", type == "xfs" ? "256K" : "128K", plug));
        fragments = fragments_at(on.at(fmt::format("d/plug{}", plug)));
    }
    CHECK_THAT(why_left(on.mend({"d/f0"})), has("no better"));
    CHECK(extents_at(on.at("d/f0")) == extents);
}

TEST_CASE("shared blocks stay unless asked for, and read-only snapshots always") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("xfs", "btrfs");
    const MendingBench on({.type = type});
    if (type == "btrfs") on.prepare("btrfs subvolume create d");
    on.tangle("d", 1, 2_MiB);
    on.prepare(type == "xfs" ? "cp -a --reflink=always d twin" : "btrfs subvolume snapshot -r d twin");
    const std::vector<Extent> twin = extents_at(on.at("twin/f0"));
    const Json left = on.mend({"d"});
    CHECK_THAT(why_left(left), has("shares the blocks"));
    CHECK_THAT(left["findings"].dump(), has("`--unshare` moves those too, and takes up to 2 MiB"));
    if (type == "btrfs") {
        CHECK_THAT(why_left(on.mend({"twin", "--unshare"})), has("read-only"));
        CHECK(on.layout_of(".")["remedies"].size() == 1);
    }
    on.prepare(on.layout_of("d")["remedy"]["command"].get<std::string>() + " --no-measure");
    CHECK(fragments_at(on.at("d/f0")) == 1);
    CHECK(fragments_at(on.at("twin/f0")) == twin.size());
}

TEST_CASE("what cannot be moved safely is left, with the reason") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const auto [options, setup, reason] = GENERATE(table<DiskOptions, std::string, std::string>({
        {DiskOptions{.mkfs = {"-O", "^has_journal"}}, "true", "no journal"},
        {DiskOptions{.mount = "nobarrier"}, "true", "nobarrier"},
        {DiskOptions{}, "chattr +a d/f0", "append-only"},
        {DiskOptions{.type = "btrfs"}, "chattr +i d/f0", "immutable"},
        {DiskOptions{.type = "xfs"}, "xfs_io -c 'chattr +f' d/f0", "no-defrag"},
        {DiskOptions{.type = "xfs"}, "mount -o remount,bind,ro .", "read-only"},
    }));
    const MendingBench on(options);
    on.tangle("d", 1, 1_MiB);
    on.prepare(setup);
    CHECK_THAT(why_left(on.mend({"d", "--copy"})), has(reason));
    const Json layout = on.layout_of("d");
    CHECK(layout["remedy"].is_null());
    CHECK_THAT(layout["findings"].dump(), has(reason));
}

TEST_CASE("fast commits forbid moving blocks on a kernel that does not track that") {
    SKIP_UNLESS(can_mount(), mount_reason);
    MendingBench on({.mkfs = {"-O", "fast_commit"}});
    on.tangle("d", 1, 1_MiB);
    REQUIRE(on.disk.is_sound_after_a_restart());
    on.bench.prefix = {"setarch", "--uname-2.6"};
    CHECK_THAT(why_left(on.mend({"d"})), has("fast_commit"));
    CHECK(on.mend({"d", "--copy"})["files"].at(0)["replaced"] == true);
}

TEST_CASE("an old kernel's btrfs is left alone, and an XFS directory's hints stay out of its files") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("btrfs", "xfs");
    MendingBench on({.type = type});
    on.tangle("d", 1, 1_MiB);
    if (type == "btrfs") {
        on.bench.prefix = {"setarch", "--uname-2.6"};
        CHECK_THAT(why_left(on.mend({"d"})), has("Linux 5.13"));
    } else {
        on.prepare("xfs_io -c 'cowextsize 1m' d");
        CHECK(on.mend({"d"})["summary"]["mended"] == 1);
        CHECK_THAT(on.shell("xfs_io -c cowextsize d/f0").out, has("[0]"));
    }
}

TEST_CASE("the owner needs no root, and other people's files are left") {
    SKIP_UNLESS(can_mount(), mount_reason);
    MendingBench on({.type = GENERATE("ext4", "xfs", "btrfs")});
    on.tangle("d/closed", 2, 1_MiB);
    on.prepare("chown 65534 d d/closed/f0 && chmod 755 .");
    const std::string identity = on.identity("d");
    on.bench.drop_privileges();
    const Json files = on.mend({"d"})["files"];
    CHECK(files.at(0)["outcome"] == "mended");
    CHECK_THAT(files.at(1)["reason"].dump(), has("needs root"));
    CHECK(on.identity("d") == identity);
}

TEST_CASE("a dry run knows that ext4 leaves a file which its owner may not write") {
    SKIP_UNLESS(can_mount(), mount_reason);
    MendingBench on({.type = "ext4"});
    on.tangle("d", 1, 1_MiB);
    on.prepare("chown -R 65534 . && chmod 444 d/f0");
    on.bench.drop_privileges();
    CHECK_THAT(why_left(on.mend({"d", "--dry-run"})), has("chmod u+w"));
}

TEST_CASE("a running program is mended, or left with the reason") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs", "btrfs");
    const MendingBench on({.type = type});
    on.tangle("d", 1, 2_MiB);
    on.prepare("dd if=/bin/sleep of=d/f0 conv=notrunc,fsync && chmod +x d/f0");
    const Process running({on.at("d/f0"), "100"});
    wait_for([&] { return real_path(fmt::format("/proc/{}/exe", running.id())) == on.at("d/f0"); });
    const Json report = on.mend({"d"});
    if (type == "ext4") {
        CHECK_THAT(why_left(report), has("running program"));
    } else {
        CHECK(report["summary"]["mended"] == 1);
    }
}

TEST_CASE("btrfs files keep their compressed extents, and the flag that says how they are written") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on({.type = "btrfs", .mount = "compress=zstd"});
    on.prepare("mkdir d && touch d/f1 && chattr +C d/f1");
    on.tangle("d", 2, 2_MiB);
    on.prepare("yes | head -c 128K >> d/f0 && sync -f .");
    const Extent compressed = extents_at(on.at("d/f0")).back();
    REQUIRE(compressed.has(Extent::encoded));
    CHECK(on.layout_of("d/f0")["files"][0]["fragments"] >= 64);
    const std::string identity = on.identity("d");
    CHECK(on.mend({"d"})["summary"]["mended"] == 2);
    CHECK(on.layout_of("d")["summary"]["fragments"] <= 3);
    CHECK(extents_at(on.at("d/f0")).back() == compressed);
    CHECK(on.identity("d") == identity);
}

TEST_CASE("space that was reserved inside a file stays reserved") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on({.type = GENERATE("ext4", "xfs", "btrfs")});
    on.tangle("d", 1, 2_MiB);
    on.prepare("fallocate -o 2M -l 512K d/f0 && echo end >> d/f0 && sync -f .");
    const std::string identity = on.identity("d");
    CHECK(on.mend({"d"})["summary"]["mended"] == 1);
    CHECK(on.identity("d") == identity);
}

TEST_CASE("the advised command runs as printed, whatever the name and the file system") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on({.type = GENERATE("ext4", "ext3")});
    const std::string name = GENERATE("-it's $HOME; a \"file\"", "caf\xE9\n`x`%s");
    write_in_pieces(on.at(name), on.disk.device());
    const std::string command = on.layout_of(name)["remedies"].at(0)["command"];
    CHECK(printable(command) == command);
    on.prepare(command + " --no-measure");
    CHECK(fragments_at(on.at(name)) < 10);
}

TEST_CASE("the gain is measured past the disk's cache, and every format tells it", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on(
        {.modelled = true, .seek_microseconds = 4000, .megabytes_per_second = 200, .traits = {"cache=16"}});
    on.scatter("d", 150);
    const std::string format = GENERATE("json", "html");
    const std::string out = on.bench.expect(0, {"mend", on.at("d"), "--format", format}).out;
    CHECK_THAT(out, has("Reading it all by name now takes") && has("measured."));
    if (format == "html") {
        CHECK_THAT(out, has("Before: ") && has("After: ") && has("cache in the disk"));
        return;
    }
    const Json report = Json::parse(out);
    CHECK(report["disk_cache"]["state"] == "outrun");
    // The model charges that much for the seeks alone.
    CHECK(report["measured"]["seconds_before"] > 0.3);
    CHECK(report["measured"]["files"] >= 140);
}

TEST_CASE("--rate holds the moving back, and --exclude and a low limit on open files are heeded") {
    SKIP_UNLESS(can_mount(), mount_reason);
    MendingBench on({.type = "xfs"});
    on.tangle("d", 2, 1_MiB);
    on.scatter("d/mails", 100);
    const Stopwatch watch;
    CHECK(on.mend({"d", "--exclude", "mails", "--exclude", "f1", "--rate",
                   "1MiB/s"})["summary"]["moved_bytes"] == (1_MiB).count);
    CHECK(watch.elapsed() >= Seconds(0.7));
    on.bench.prefix = {"prlimit", "--nofile=128"};
    CHECK(on.mend({"d"})["summary"]["mended"] >= 90);
}

TEST_CASE_METHOD(Workbench, "mend refuses bad input, and says when there is nothing to do") {
    CHECK_THAT(expect(2, {"mend", "missing"}).err, has("cannot mend missing: No such file"));
    CHECK_THAT(expect(2, {"mend", "target", "--rate", "0"}).err, has("--rate"));
    CHECK_THAT(expect(2, {"mend", "target", "--set", "files=2"}).err, has("mend takes only"));
    CHECK_THAT(expect(0, {"mend", "target"}).out, has("There are no files here."));
    write_file(target + "/whole", "text");
    CHECK_THAT(expect(0, {"mend", "target"}).out, has("Nothing needs mending"));
    CHECK_THAT(expect(1, {"mend", "target", "missing"}).out, has("1 path could not be scanned"));
}
