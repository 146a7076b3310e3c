// The unit in which a file system hands out space, which a scan reports and `--measure` gives its copy.

#include "fsshare/layout/report/output.hpp"
#include "fsshare/layout/selection.hpp"
#include "support/trees.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE("files in name order are not called scattered for the rest of their clusters") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-O", "bigalloc", "-C", "262144"}});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare(tree.layout_of("d")["tree_remedy"]["command"].get<std::string>() + " --no-measure");
    const Json mended = tree.layout_of("d");
    CHECK(mended["volumes"][0]["space_unit"] == 262144);
    CHECK_THAT(mended["findings"].dump(), !has("The files lie scattered"));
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

TEST_CASE("files of one size are not taken for clusters") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-b", "4096"}});
    tree.prepare("mkdir -p d/a d/b && head -c 512K /dev/zero | tee d/a/f > d/b/f");
    CHECK(tree.layout_of(GENERATE("d", "d/a"))["volumes"][0]["space_unit"] == 4096);
}
