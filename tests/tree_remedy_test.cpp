// What `layout` advises for a scattered tree, and when it gives no command.

#include "fsshare/layout/report/output.hpp"
#include "fsshare/layout/selection.hpp"
#include "fsshare/render/text_writer.hpp"
#include "support/trees.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// The findings, and the tree's remedy if there is one.
std::string tree_advice(const Layout& layout, const LayoutOptions& options = {}) {
    const LayoutReport report = analyse(layout, options);
    Words lines = report.findings;
    if (const std::optional<Mending>& remedy = report.tree_remedy)
        lines = lines + Words{remedy->command, remedy->needs} + remedy->cautions;
    return join(lines, "\n");
}

}  // namespace

TEST_CASE("a finding says which order and which copy would gain, and which directories are worst") {
    Sketch sketch = half_scattered_tree();
    CHECK_THAT(tree_advice(sketch.layout),
               has("The files lie scattered") && has("Most is lost in d/bad (792 ms).") &&
                   has("tar --sort=inode") && has("The command is below.") &&
                   has(R"((cd -P ./d && to="$PWD.new" && mkdir )") && !has("VACUUM"));
    CHECK_THAT(write_text(document_of(analyse(sketch.layout, {})), {}), has("How to mend them\n(cd -P ./d "));

    sketch.layout.volumes[0].rotational = false;
    CHECK_THAT(tree_advice(sketch.layout), has("does not rotate"));
    CHECK_THAT(tree_advice(sketch.layout, {.model = {}, .seek_was_given = true}), !has("--seek"));
}

TEST_CASE("the copy of a tree goes elsewhere if it would not work beside it") {
    Sketch sketch = half_scattered_tree();
    Volume& volume = sketch.layout.volumes[0];
    std::string reason = "lacks the room";
    SECTION("beside a mount point, it would be on another file system") {
        sketch.layout.has_mount_point = true;
        reason = "is a whole mount";
    }
    SECTION("without free space") {
        volume.free_space.emplace().add_run(6_MiB);
    }
    SECTION("the free space is reserved") {
        volume.free_space.emplace().add_run(1_GiB);
        volume.available = 6_MiB;
        CHECK_THAT(write_text(document_of(analyse(sketch.layout, {})), {}), has("Most of it is reserved"));
    }
    SECTION("each file takes a cluster") {
        volume.available = 10_MiB;
        volume.space_unit = 64_KiB;
        CHECK_THAT(tree_advice(sketch.layout), has("about 12.7 MiB of free space"));
    }
    SECTION("the free space would cut it up") {
        FreeSpace& free = volume.free_space.emplace();
        for (int run = 0; run < 1000; ++run) free.add_run(64_KiB);
        CHECK_THAT(tree_advice(sketch.layout), has("a fresh copy would on a fresh file system"));
        reason = "too scattered";
    }
    CHECK_THAT(tree_advice(sketch.layout),
               has(reason) && has("to=/NEW/DIR") && has("as private as") && !has("$PWD"));
}

TEST_CASE("a tree gets no command where its copy might not help, or not be whole") {
    Sketch sketch = half_scattered_tree();
    Layout& layout = sketch.layout;
    std::string reason;
    SECTION("excluded files may fill the gaps") {
        layout.has_exclusions = true;
        reason = "Scan without --exclude";
    }
    SECTION("a copy was measured") {
        layout.measured = {.ratio = 1.0, .low = 0.98, .high = 1.02, .verdict = "same"};
        reason = "gained too little";
    }
    SECTION("a mount is inside") {
        layout.boundaries = {"d/bad/usb"};
        reason = "such as d/bad/usb";
    }
    SECTION("a part could not be read") {
        layout.skipped = {{.path = "d/vault", .reason = "Permission denied"}};
        reason = "could not read d/vault";
    }
    SECTION("the part that could not be read is excluded") {
        layout.skipped = {{.path = "d/vault", .reason = "Permission denied"}};
        exclude(layout, Exclusions({"vault"}));
        reason = "Scan without --exclude";
    }
    SECTION("the directory above several was not scanned") {
        layout.roots = {"d/bad", "d/good"};
        narrow(layout, "d");
        reason = "scan one directory";
    }
    SECTION("an old snapshot does not know what is inside") {
        layout.knows_the_tree = false;
        reason = "scan the tree again";
    }
    SECTION("there are several") {
        layout.roots = {"d/bad", "d/good"};
        reason = "scan one directory";
    }
    SECTION("it is in an image") {
        layout.source = "ext2fs";
        reason = "mount the image";
    }
    CHECK_THAT(tree_advice(layout), has("scattered") && has(reason) && !has("mkdir") && !has("below"));
}

TEST_CASE("the advice says that a copy on ext does not put a directory's listing in order") {
    Sketch sketch = half_scattered_tree();
    CHECK_THAT(tree_advice(sketch.layout), has("Plain tar and grep may gain little, as ext4 lists"));
    for (FileLayout& file : sketch.layout.files) file.position.listed = file.position.by_inode;
    CHECK_THAT(tree_advice(sketch.layout), has("Plain tar and grep may get much slower"));
    sketch.layout.volumes[0].type = "xfs";
    CHECK_THAT(tree_advice(sketch.layout), has("mends that.") && !has("Plain tar"));
}

TEST_CASE("no copy is advised where XFS would scatter it as well") {
    Sketch sketch;
    for (std::uint64_t file = 0; file < 200; ++file) {
        sketch.add("d/" + std::to_string(1000 + file) + (file % 2 == 0 ? "" : "/f"),
                   {at(0, 9000 - file * 8, 8)});
    }
    CHECK_THAT(tree_advice(sketch.layout), has("scattered"));
    sketch.layout.volumes[0].type = "xfs";
    CHECK_THAT(tree_advice(sketch.layout), !has("scattered"));
}

TEST_CASE("the advice says where a copy's order depends on the CPU that writes it") {
    const auto [type, blocks, is_said] = GENERATE(table<std::string, std::uint64_t, bool>(
        {{"ext4", 8, true}, {"ext4", 50, false}, {"ext3", 8, false}, {"xfs", 8, false}}));
    Sketch sketch;
    sketch.layout.knows_the_tree = true;
    sketch.layout.volumes[0].type = type;
    for (std::uint64_t file = 0; file < 200; ++file)
        sketch.add("d/" + std::to_string(1000 + file), {at(0, 90'000 - file * blocks, blocks)});
    const std::string advice = tree_advice(sketch.layout);
    CHECK_THAT(advice, has("scattered"));
    CHECK((advice.find("writeback/cpumask") != std::string::npos) == is_said);
}

TEST_CASE("a tree with a mount inside gets no command") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("mkdir d/usb");
    const auto scan =
        Process(Words{"unshare", "--mount", "sh", "-c", R"(mount -t tmpfs none d/usb && "$@")", "sh"} +
                    tree.bench.command({"layout", "d", "--format", "json"}),
                tree.disk.path())
            .wait();
    CHECK(Json::parse(scan.out).at("tree_remedy").is_null());
    CHECK_THAT(scan.out, has("would lack the mounts and subvolumes in it, such as d/usb."));
}

TEST_CASE("a path above a snapshot's root gets the command for that root only") {
    Sketch sketch = half_scattered_tree();
    sketch.layout.roots = {"d/bad", "elsewhere"};
    sketch.layout.files.resize(100);
    narrow(sketch.layout, "d");
    CHECK_THAT(tree_advice(sketch.layout), has("(cd -P ./d/bad && "));
}

TEST_CASE("an encrypted tree gets no command, also from a snapshot") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-O", "encrypt"}});
    tree.make_encrypted("d");
    write_scattered(tree.disk.path() + "/d", 200);
    for (const Json& layout : {tree.bench.json({"layout", tree.disk.path() + "/d", "--out", "s"}),
                               tree.bench.json({"report", "s"})}) {
        CHECK(layout.at("tree_remedy").is_null());
        CHECK_THAT(layout["findings"].dump(), has("holds encrypted files"));
    }
}

TEST_CASE("a tree with an empty encrypted directory gets no command, but its other parts do") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-O", "encrypt"}});
    const std::string top = tree.disk.path() + "/d";
    write_scattered(top + "/plain", 200);
    tree.make_encrypted("d/vault");
    for (const Json& layout :
         {tree.bench.json({"layout", top, "--out", "s"}), tree.bench.json({"report", "s"})}) {
        CHECK(layout.at("tree_remedy").is_null());
        CHECK_THAT(layout["findings"].dump(), has(top + "/vault is encrypted"));
    }
    CHECK_FALSE(tree.bench.json({"report", "s", "plain"}).at("tree_remedy").is_null());
}
