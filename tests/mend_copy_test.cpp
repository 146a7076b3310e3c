// `mend --copy` replaces a file only by its equal, and only while nobody else has it.

#include "fsshare/os/clock.hpp"
#include "support/mending.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE("a copy takes the place of what the kernel cannot move, alike in all but its inode") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const DiskOptions options = GENERATE(DiskOptions{.type = "ext3"}, DiskOptions{.mount = "data=journal"},
                                         DiskOptions{.mkfs = {"-O", "bigalloc", "-C", "16384"}},
                                         DiskOptions{.mkfs = {"-O", "^extent,^64bit"}},
                                         DiskOptions{.type = "xfs", .mkfs = {"-m", "reflink=0"}});
    CAPTURE(options.type, options.mkfs, options.mount);
    MendingBench on(options);
    on.tangle("d", 3, 2_MiB);
    on.prepare(
        "cd d && chown 12:34 f0 && chmod 6751 f0 && setfacl -m u:7:r f1 && chattr +d f1 && truncate -s "
        "9000001 f1 && "
        "setfattr -n trusted.a -v b f2 && setfattr -n security.capability -v "
        "0x0000000200200000000000000000000000000000 f2 && "
        "setfacl -dm u:8:rw . && chattr +A . && { fallocate -n -o 2M -l 1M f2; sync -f .; }");
    const std::string identity = on.identity("d", "");
    const Json left = on.mend({"d"});
    CHECK(left["summary"]["left"] == 3);
    CHECK_THAT(left["files"][0]["reason"].dump(), has("--copy"));

    const Json report = on.mend({"d", "--copy"});
    INFO(report["findings"]);
    CHECK(report["summary"]["mended"] == 3);
    CHECK(on.layout_of("d")["summary"]["fragments"] < 20);
    CHECK(on.identity("d", "") == identity);
    CHECK(on.mend({"d", "--copy"})["summary"]["moved_bytes"] == 0);
    CHECK(on.disk.is_sound_after_a_restart());
}

TEST_CASE("no copy replaces a file that is open or linked, or whose attributes may be hidden") {
    SKIP_UNLESS(can_mount(), mount_reason);
    MendingBench on({.type = "ext3"});
    on.tangle("d", 1, 1_MiB);
    std::optional<File> held;
    std::string reason;
    SECTION("open") {
        held = File::open(on.at("d/f0"), O_RDONLY);
        reason = "has open";
    }
    SECTION("linked") {
        on.prepare("ln d/f0 other");
        reason = "hard links";
    }
    SECTION("bind-mounted") {
        on.prepare("touch view");
        on.bench.prefix = {"unshare", "--mount", "sh", "-c", R"(mount --bind d/f0 view && "$@")", "sh"};
        reason = "bind-mounted";
    }
    SECTION("in an append-only directory") {
        on.prepare("chattr +a d");
        reason = "append-only";
    }
    SECTION("not root") {
        on.prepare("chown -R 65534 .");
        on.bench.drop_privileges();
        reason = "needs root";
    }
    const std::string identity = on.identity("d");
    CHECK_THAT(why_left(on.mend({"d", "--copy"})), has(reason));
    CHECK(on.identity("d") == identity);
}

TEST_CASE("what happens to a file while it is copied is never lost") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on({.type = "ext3"});
    on.tangle("d", 1, 1_MiB);
    const std::string change =
        GENERATE("echo new | dd of=d/f0 conv=notrunc", "chmod 600 d/f0", "ln d/f0 d/other", "mv d/f0 d/other",
                 "echo new > d/new && mv d/new d/f0", "setfattr -n user.a -v b d/f0");
    CAPTURE(change);
    Process mending(on.call({"d", "--copy", "--rate", "512KiB"}), on.disk.path());
    // The copy is an open file without a name.
    wait_for([&] {
        return on.shell(fmt::format("ls -l /proc/{}/fd | grep -q '/d/#.*deleted'", mending.id())).status == 0;
    });
    pause_for(Seconds(0.1));
    on.prepare(change);
    const std::string identity = on.identity("d");
    const Outcome outcome = mending.wait();
    CHECK(outcome.status == 0);
    CHECK_FALSE(why_left(Json::parse(outcome.out)).empty());
    CHECK(on.identity("d") == identity);
}

TEST_CASE("records that are appended by name during many swaps all survive") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on({.type = "ext3"});
    const std::uint64_t round = GENERATE(range(0U, 4U));
    on.tangle("d", 8, 512_KiB);
    std::string expected = contents_of(on.at("d/f3"));
    Process mending(on.call({"d", "--copy"}), on.disk.path());
    for (int record = 0; record < 60; ++record) {
        const std::string text = fmt::format("record {}\n", record);
        File::open(on.at("d/f3"), O_WRONLY | O_APPEND).write(text);
        expected += text;
        pause_for(Seconds(0.002) * static_cast<double>(1 + round * 3));
    }
    CHECK(mending.wait().status == 0);
    CHECK(contents_of(on.at("d/f3")) == expected);
    CHECK(names_in(on.at("d")).size() == 8);
}
