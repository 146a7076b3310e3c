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

TEST_CASE("a finding says which order and which command would gain, and which directories are worst") {
    Sketch sketch = half_scattered_tree();
    CHECK_THAT(tree_advice(sketch.layout),
               has("The files lie scattered") && has("Most is lost in d/bad (792 ms).") &&
                   has("tar --sort=inode") && has("\nfsshare mend d\n") && !has("VACUUM"));
    CHECK_THAT(write_text(document_of(analyse(sketch.layout, {})), {}),
               has("How to mend them\nfsshare mend d\n"));
    CHECK_THAT(
        tree_advice(sketch.layout, {.model = {.seek = Seconds(0.012)}, .program = "/opt/my tools/fsshare"}),
        has("\n'/opt/my tools/fsshare' mend --seek 12ms d\n"));

    sketch.layout.volumes[0].rotational = false;
    CHECK_THAT(tree_advice(sketch.layout), has("does not rotate"));
    CHECK_THAT(tree_advice(sketch.layout, {.model = {}, .seek_was_given = true}), !has("--seek"));
}

TEST_CASE("a folder's loss includes that inside its files, and one command serves everything") {
    Sketch sketch = half_scattered_tree();
    for (std::uint64_t file = 0; file < 3; ++file) {
        Extents extents;
        for (std::uint64_t piece = 0; piece <= 50; ++piece)
            extents.push_back(at(piece, 90'000 - piece * 3 - file, 1));
        sketch.add("d/video/" + std::to_string(file), extents);
    }
    const std::string text = write_text(document_of(analyse(sketch.layout, {})), {.prose_width = 1000});
    CHECK_THAT(text, has("Most is lost in d/video (1.2"));
    CHECK(text.find("fsshare mend") == text.rfind("fsshare mend"));
}

TEST_CASE("a comparison leads with the time to read everything") {
    Sketch after;
    for (std::uint64_t file = 0; file < 200; ++file) {
        after.add(std::string(file < 100 ? "d/bad/" : "d/good/") + std::to_string(1000 + file),
                  {at(0, 8 + file * 8, 8)});
    }
    const Sketch before = half_scattered_tree();
    CHECK_THAT(write_text(document_of(analyse(before.layout, after.layout, {})), {}),
               has("\n\n- By the model, reading everything by name now takes 49.7 ms instead of 8"));
}

TEST_CASE("the command for a tree leaves out what the scan left out") {
    Sketch sketch = half_scattered_tree();
    exclude(sketch.layout, Exclusions({"11*"}));
    CHECK_THAT(tree_advice(sketch.layout), has("mend --exclude='11*' d\n"));
}

TEST_CASE("a tree gets no command where that could not help") {
    Sketch sketch = half_scattered_tree();
    Layout& layout = sketch.layout;
    std::string reason;
    SECTION("a snapshot does not tell what was excluded") {
        layout.has_exclusions = true;
        reason = "scan the tree again";
    }
    SECTION("a copy was measured") {
        layout.measured = {.ratio = 1.0, .low = 0.98, .high = 1.02, .verdict = "same"};
        reason = "gained too little";
    }
    SECTION("only a copy could move them, and they have other names") {
        layout.volumes[0].hindrance = Hindrance::no_extents;
        for (FileLayout& file : layout.files) file.traits = FileLayout::hard_linked;
        reason = "hard links";
    }
    SECTION("it is in an image") {
        layout.source = "ext2fs";
        reason = "mount the image";
    }
    CHECK_THAT(tree_advice(layout), has("scattered") && has(reason) && !has("fsshare mend") && !has("below"));
}

TEST_CASE("the advice says that mending does not put a directory's listing in order") {
    Sketch sketch = half_scattered_tree();
    CHECK_THAT(tree_advice(sketch.layout), has("Plain tar and grep may gain little, as ext4 lists"));
    sketch.layout.volumes[0].type = "xfs";
    CHECK_THAT(tree_advice(sketch.layout), !has("may gain little"));
    for (FileLayout& file : sketch.layout.files) file.position.listed = file.position.by_inode;
    CHECK_THAT(tree_advice(sketch.layout), has("plain tar and grep may get much slower"));
}

TEST_CASE("the jumps from one directory to the next are not called scatter") {
    Sketch sketch;
    for (std::uint64_t file = 0; file < 200; ++file)
        sketch.add("d/" + std::to_string(1000 + file) + "/f", {at(0, 9000 - file * 8, 8)});
    CHECK_THAT(tree_advice(sketch.layout), !has("scattered"));
}

TEST_CASE("a path above a snapshot's root gets the command for that root only") {
    Sketch sketch = half_scattered_tree();
    sketch.layout.roots = {"d/bad", "elsewhere"};
    sketch.layout.files.resize(100);
    narrow(sketch.layout, "d");
    CHECK_THAT(tree_advice(sketch.layout), has("mend d/bad\n"));
}

TEST_CASE("an encrypted tree gets no command, also from a snapshot, and mend leaves it") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.mkfs = {"-O", "encrypt"}});
    tree.make_encrypted("d");
    write_scattered(tree.disk.path() + "/d", 200);
    for (const Json& report : {tree.bench.json({"layout", tree.disk.path() + "/d", "--out", "s"}),
                               tree.bench.json({"report", "s"})}) {
        CHECK(report.at("tree_remedy").is_null());
        CHECK_THAT(report["findings"].dump(), has("fscrypt"));
    }
    const Json left = tree.bench.json({"mend", "--copy", tree.disk.path() + "/d"});
    CHECK(left["summary"]["moved_bytes"] == 0);
    CHECK_THAT(left["findings"].dump(), has("fscrypt"));
}
