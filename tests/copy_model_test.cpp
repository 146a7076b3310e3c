// The jumps and the space that a copy of a tree is expected to have.

#include "fsshare/layout/report/output.hpp"
#include "fsshare/layout/selection.hpp"
#include "support/trees.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE("a copy is expected to jump where the file system keeps sizes apart") {
    Sketch sketch;
    std::uint64_t file = 1000;
    for (const std::uint64_t blocks : {16U, 17U, 32U, 33U, 2048U, 2049U, 1U, 1U}) {
        sketch.add("d/" + std::to_string(file), {at(0, file * 10'000, blocks)});
        ++file;
    }
    const auto [type, between, inside] = GENERATE(table<std::string, unsigned, unsigned>(
        {{"xfs", 1, 0}, {"ext4", 3, 0}, {"btrfs", 4, 0}, {"ext3", 6, 5}}));
    sketch.layout.volumes[0].type = type;
    const LayoutReport report = analyse(sketch.layout, {});
    CHECK(report.jumps_of_a_copy.between_files == between);
    CHECK(report.jumps_of_a_copy.inside_files == inside);
    const DiskModel model;
    CHECK(report.time_of_a_copy.count() ==
          Approx((model.transfer(fs_block * 4197) + model.seek * (between + inside)).count()));
}

TEST_CASE("the room for a tree's copy is what files really get, of what is not reserved") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const auto [options, setup, needs] = GENERATE(table<DiskOptions, std::string, std::string>({
        {DiskOptions{.mkfs = {"-m", "50"}}, "fallocate -l 250M filler", "lacks the room"},
        {DiskOptions{.type = "btrfs", .mebibytes = 200},
         "fallocate -l $(($(df -B1 --output=avail . | tail -1) - 9000000)) filler", "lacks the room"},
        {DiskOptions{.mkfs = {"-O", "bigalloc", "-C", "262144"}}, "true", "about 50.2 MiB"},
        {DiskOptions{.type = "xfs"}, "xfs_io -c 'extsize 256k' .", "about 50 MiB"},
    }));
    CAPTURE(setup);
    const TreeOnDisk tree(options);
    tree.prepare(setup);
    write_scattered(tree.disk.path() + "/d", 200);
    CHECK_THAT(tree.layout_of("d").at("tree_remedy").at("needs").dump(), has(needs));
}

TEST_CASE("files in name order are not called scattered for the gaps that their file system leaves") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree(GENERATE(DiskOptions{.mkfs = {"-O", "bigalloc", "-C", "262144"}},
                                   DiskOptions{.type = "xfs", .mkfs = {"-d", "extszinherit=64"}}));
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare(tree.command_for("d"));
    const Json copy = tree.layout_of("d.new");
    CHECK(copy["volumes"][0]["space_unit"] == 262144);
    CHECK_THAT(copy["findings"].dump(), !has("The files lie scattered"));
}

TEST_CASE("a tree's own extent size hint does not hide what a copy beside it gains") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "xfs"});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("xfs_io -c 'extsize 1m' d");
    tree.prepare(tree.command_for("d"));
    CHECK(tree.layout_of("d.new")["read_orders"][0]["seconds"].get<double>() * 10 <
          tree.layout_of("d")["read_orders"][0]["seconds"].get<double>());
}

TEST_CASE("a narrowed snapshot gives a copy the extent size hint that a scan of that place would") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "xfs"});
    const std::string top = tree.disk.path() + "/d";
    tree.prepare(
        "xfs_io -c 'extsize 64k' . && mkdir d && xfs_io -c 'extsize 256k' d && "
        "mkdir d/a d/a-b d/a/in && xfs_io -c 'extsize 0' d/a-b && mkdir d/a-b/in");
    for (const char* directory : {"/a/in", "/a-b/in"}) write_scattered(top + directory, 10);
    static_cast<void>(tree.bench.json({"layout", top + "/", "--sync", "--out", "s"}));
    for (const auto& [place, unit] : std::vector<std::pair<std::string, Json>>{{"", 65536},
                                                                               {"/a", 262144},
                                                                               {"/a/in", 262144},
                                                                               {"/a-b", 262144},
                                                                               {"/a-b/in", nullptr},
                                                                               {"/a/in/10000", nullptr}}) {
        CAPTURE(place);
        const Json narrowed = tree.bench.json({"report", "s", top + place});
        CHECK(narrowed["volumes"][0].at("space_unit") == unit);
        CHECK(tree.layout_of(top + place)["volumes"][0].at("space_unit") == unit);
    }
}

TEST_CASE("a snapshot that lists no changes of the hint keeps its hint when it is narrowed") {
    Sketch sketch = half_scattered_tree();
    sketch.layout.volumes[0].type = "xfs";
    sketch.layout.volumes[0].space_unit = 256_KiB;
    narrow(sketch.layout, GENERATE(".", "bad"));
    CHECK(sketch.layout.volumes[0].space_unit == 256_KiB);
}

TEST_CASE("a mount inside a tree does not take that tree's extent size hint") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk outer({.type = "xfs"});
    const TreeOnDisk inner({.type = "xfs"});
    const std::string top = outer.disk.path();
    outer.prepare("xfs_io -c 'extsize 256k' . && mkdir d");
    write_scattered(inner.disk.path() + "/in", 2);
    must_run(Words{"unshare", "--mount", "sh", "-c", R"(mount --bind "$1" "$2" && shift 2 && "$@")", "sh",
                   inner.disk.path(), top + "/d"} +
             outer.bench.command({"layout", top, top + "/d", "--out", top + "/s"}));
    const Json narrowed = outer.bench.json({"report", top + "/s", top + "/d/in"});
    CHECK(narrowed["volumes"].at(1).at("space_unit").is_null());
}

TEST_CASE("the space of a copy counts directories that hold only directories, up to the root") {
    Sketch sketch("/srv/d/");
    for (const char* path : {"/srv/d/a/v1/f", "/srv/d/a/v2/f"}) sketch.add(path, {at(0, 100, 2)});
    CHECK(space_of_a_copy(sketch.layout) == fs_block * (2 * 2 + 4));
}

TEST_CASE("a directory counts once in the space of a copy") {
    Sketch sketch;
    for (const char* path : {"d/a", "d/b/f", "d/c", "d/d/f", "d/e"}) sketch.add(path, {at(0, 100, 2)});
    CHECK(space_of_a_copy(sketch.layout) == fs_block * (5 * 2 + 3));
}

TEST_CASE("files of one size are not taken for clusters") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-b", "4096"}});
    tree.prepare("mkdir -p d/a d/b && head -c 512K /dev/zero | tee d/a/f > d/b/f");
    CHECK(tree.layout_of(GENERATE("d", "d/a"))["volumes"][0]["space_unit"] == 4096);
}
