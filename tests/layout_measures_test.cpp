#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/layout/report/layout_diff.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/render/text_writer.hpp"
#include "support/catch.hpp"
#include "support/sketch.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

FileMeasures measures_of(const Extents& extents, std::optional<Bytes> size = {}) {
    return Sketch().add("f", extents, size).first();
}

/// `count` pieces of `length` blocks, one every `stride`.
Extents striped(std::uint64_t first, std::uint64_t count, std::uint64_t length, std::uint64_t stride) {
    Extents extents;
    for (std::uint64_t piece = 0; piece < count; ++piece) {
        extents.push_back(at(piece * length, first + piece * stride, length));
    }
    return extents;
}

}  // namespace

TEST_CASE("fragments follow filefrag's rule") {
    CHECK(measures_of({}).fragments() == 0U);
    CHECK(measures_of({at(0, 10, 2), at(2, 20, 2)}).fragments() == 2U);
    CHECK(measures_of({at(0, 10, 2), at(2, 12, 2, Extent::unwritten)}).fragments() == 1U);
    CHECK(measures_of({at(0, 10, 2), at(50, 12, 2)}).fragments() == 1U);
    CHECK(measures_of({at(0, 10, 2), at(50, 60, 2)}).fragments() == 1U);
    CHECK(
        measures_of(
            {{.logical = {}, .physical = {}, .length = {9}, .flags = Extent::inline_data | Extent::encoded}})
            .fragments() == 1U);
}

TEST_CASE("space past the end of a file is counted apart") {
    const FileMeasures measures =
        measures_of({at(0, 10, 4), at(4, 99, 6, Extent::unwritten)}, fs_block * 2 + Bytes{1});
    CHECK(measures.fragments() == 1U);
    CHECK(measures.blocks == 3);
    CHECK(measures.space.past_end == fs_block * 7);
    CHECK(measures_of({at(0, 10, 1), at(1, 0, 5, Extent::unplaced)}, fs_block).fragments() == 1U);
}

TEST_CASE("fragments are unknown where addresses cannot tell, and sums leave those out") {
    Sketch sketch;
    sketch.add("a", {at(0, 10, 32, Extent::encoded), at(32, 11, 32, Extent::encoded)})
        .add("b", {at(0, 0, 4, Extent::unplaced)});
    CHECK_FALSE(analyse(sketch.layout, {}).totals.fragments());
    sketch.add("c", striped(100, 3, 1, 2));
    const LayoutReport report = analyse(sketch.layout, {});
    CHECK(report.totals.fragments() == 3U);
    CHECK(report.totals.layout_score() == 0.0);
    CHECK(report.histograms.fragments.buckets[12].count == 3);
    CHECK(report.histograms.fragments.buckets[17].count == 0);
    REQUIRE(report.warnings.size() == 2);
    CHECK_THAT(report.warnings[0].message, has("--sync"));
}

TEST_CASE("joining raw records changes no measure") {
    for (std::uint64_t draw = 0; draw < 500; ++draw) {
        Extents raw{at(0, 1000, 1)};
        for (std::uint64_t record = 0; record < 12; ++record) {
            const Seed seed = Seed(draw) / record;
            raw.push_back({.logical = raw.back().logical_end() + fs_block * (seed / 0).below(2),
                           .physical = raw.back().physical_end() + fs_block * (seed / 1).below(3),
                           .length = fs_block * (1 + (seed / 2).below(3)),
                           .flags = static_cast<std::uint8_t>((seed / 3).below(2))});
        }
        Extents joined;
        for (const Extent& extent : raw) append_joined(joined, extent);
        REQUIRE(measures_of(joined).count == measures_of(raw).count);
        REQUIRE(measures_of(joined).blocks == measures_of(raw).blocks);
        REQUIRE(measures_of(joined).extra == measures_of(raw).extra);
    }
}

TEST_CASE("the score sums over files of two blocks or more") {
    Sketch sketch;
    sketch.add("a", striped(0, 3, 4, 10)).add("b", {at(0, 100, 10)}).add("c", {at(0, 200, 1)});
    CHECK(sketch.first().layout_score() == 1 - 2.0 / 11);
    CHECK(analyse(sketch.layout, {}).totals.layout_score() == 1 - 2.0 / 20);
    CHECK_FALSE(measures_of({at(0, 1, 1)}).layout_score());
}

TEST_CASE("a short forward gap costs its passing, and any other a seek") {
    const DiskModel model;
    CHECK(measures_of({at(0, 10, 1), at(1, 13, 1)}).extra == model.transfer(fs_block * 2));
    CHECK(measures_of({at(0, 10, 1), at(1, 100'000, 1)}).extra == model.seek);
    CHECK(measures_of({at(0, 10, 1), at(1, 9, 1)}).extra == model.seek);

    Sketch btrfs;
    btrfs.add("f", {at(0, 10, 1), at(1, 13, 1)}).layout.volumes[0].addresses = Addresses::logical;
    CHECK(btrfs.first().extra == model.seek);
    CHECK(analyse(btrfs.layout, {}).histograms.gaps.buckets[13].count == 0);
}

TEST_CASE("files rank by cost, not by size or count") {
    Sketch sketch;
    sketch.add("d/huge", striped(10'000'000, 5, 524'288, 600'000))
        .add("d/indirect", striped(5'000'000, 200, 1024, 1025))
        .add("e/small", striped(0, 149, 2, 1000));
    const LayoutReport report = analyse(sketch.layout, {});
    CHECK(report.ranking == std::vector<std::uint32_t>{2, 0, 1});
    CHECK(report.directories.at(0).path == "e");
    CHECK(report.directories.at(1).totals.fragments() == 205U);
    CHECK_THAT(report.findings.at(1), has("e/small would gain"));
}

TEST_CASE("a remedy is given only where it can help, and with its price") {
    Extents extents = striped(0, 50, 2, 1000);
    Sketch sketch;
    sketch.layout.source = "fiemap";
    sketch.layout.knows_the_tree = true;
    const auto advice = [&](std::uint8_t traits = 0) {
        sketch.layout.files.clear();
        sketch.add("f", extents).layout.files[0].traits = traits;
        return write_text(document_of(analyse(sketch.layout, {})), {.prose_width = 1000});
    };
    CHECK_THAT(advice(FileLayout::hard_linked), has("\nfsshare mend f\n") && has("can stay in use"));
    CHECK_THAT(advice(FileLayout::immovable), has("\nfsshare mend --copy f\n") && has("needs root"));
    CHECK_THAT(advice(FileLayout::immovable | FileLayout::hard_linked),
               has("break the file's hard links") && !has("fsshare mend"));

    SECTION("shared blocks") {
        extents[0].flags = Extent::shared;
        CHECK_THAT(advice(), has("mend --unshare f") && has("up to 8 KiB more space"));
    }
    SECTION("no room") {
        sketch.layout.volumes[0].free_space.emplace().add_run(40_KiB);
        CHECK_THAT(advice(), has("free some first") && !has("fsshare mend"));
    }
    SECTION("no room outside the reserve, or on a file system that lists no free space") {
        sketch.layout.volumes[0].available = 40_KiB;
        CHECK_THAT(advice(), has("free some first") && !has("fsshare mend"));
    }
    SECTION("few jumps") {
        extents.resize(4);
        CHECK_THAT(advice(), !has("fsshare mend"));
    }
    SECTION("wide holes") {
        for (Extent& extent : extents) extent.logical = extent.logical * 10'000;
        CHECK_THAT(advice(), has("fsshare mend f"));
    }
    SECTION("unwritten space") {
        for (Extent& extent : extents) extent.flags = Extent::unwritten;
        CHECK_THAT(advice(), has("cannot be moved") && !has("fsshare mend"));
    }
    SECTION("an image") {
        sketch.layout.source = "ext2fs";
        CHECK_THAT(advice(), has("mount the image") && !has("fsshare mend"));
    }
}

TEST_CASE("compressed and unplaced extents hide none of the others") {
    CHECK(measures_of({at(0, 100, 8), at(8, 50, 8), at(16, 0, 2, Extent::unplaced)}).fragments() == 2U);
    CHECK(measures_of({at(0, 100, 8), at(8, 108, 32, Extent::encoded), at(40, 109, 8)}).fragments() == 1U);
    CHECK(measures_of({at(0, 100, 8), at(8, 108, 32, Extent::encoded), at(40, 900, 8)}).fragments() == 2U);

    Sketch sketch;
    sketch.add("a", {at(0, 100, 8)}).add("b", {at(0, 108, 32, Extent::encoded)}).add("c", {at(0, 109, 8)});
    sketch.layout.volumes[0].addresses = Addresses::logical;
    CHECK(analyse(sketch.layout, {}).orders[0].value_or(OrderCost{.jumps = 9, .score = {}}).jumps == 0);
}

TEST_CASE("copies that share blocks are drawn once") {
    Sketch sketch;
    sketch.add("a", {at(0, 0, 2)}).add("copy", {at(0, 0, 2)});
    CHECK(analyse(sketch.layout, {.model = {}, .map = true})
              .maps.at(0)
              .map.rows.at(0)
              .cells.starts_with("AA."));
}

TEST_CASE("a tree matches its part, however the paths were written") {
    Sketch whole(".");
    whole.add("./d/f", {at(0, 1, 1)});
    CHECK(changes_between(whole.layout, Sketch("d").add("d/f", {at(0, 1, 1)}).layout).empty());
    CHECK(changes_between(whole.layout, Sketch("/srv").add("/srv/d/f", {at(0, 1, 1)}).layout).empty());
    CHECK(analyse(whole.layout, Sketch("/srv").add("/srv/g", {}).layout, {}).warnings().at(0).code ==
          "no_common_files");
}

TEST_CASE("switches and neighbours come from disk order, within a volume") {
    Sketch sketch;
    sketch.layout.volumes.push_back({.name = "/other", .type = "xfs"});
    sketch.add("a", striped(0, 4, 1, 2))
        .add("b", striped(1, 4, 1, 2))
        .add("far", {at(0, 9000, 1)})
        .add("other", striped(0, 8, 1, 2), {}, 1);
    const LayoutReport report = analyse(sketch.layout, {});
    CHECK(report.switches == 8U);
    const auto neighbours = report.neighbours_of(sketch.layout.files[1]);
    REQUIRE(neighbours.size() == 1);
    CHECK(neighbours[0].other == 0);
    CHECK(neighbours[0].contacts == 7);
    CHECK(report.neighbours_of(sketch.layout.files[3]).empty());

    for (Volume& volume : sketch.layout.volumes) volume.addresses = Addresses::per_file;
    CHECK_FALSE(analyse(sketch.layout, {}).switches);
    CHECK(analyse(sketch.layout, {.model = {}, .map = true}).maps.empty());
}

TEST_CASE("the map shows each file where it lies, and skips empty stretches") {
    Sketch sketch;
    sketch.add("a", {at(0, 0, 2), at(2, 4, 2)}).add("b", {at(0, 2, 1)}).add("c", {at(0, 64'000, 3)});
    const LayoutReport report = analyse(sketch.layout, {.model = {}, .map = true});
    const DiskMap& map = report.maps.at(0).map;
    REQUIRE(map.rows.size() == 2);
    CHECK(map.rows[0].cells.starts_with("AAC.AA."));
    CHECK(map.rows[1].cells.starts_with("BBB."));
    CHECK(map.rows[1].start == fs_block * 64'000);
    CHECK_THAT(write_text(document_of(report), {}), has("250.00 MiB  BBB.") && has("⋮") && !has("\x1b"));
    CHECK_THAT(write_text(document_of(report), {.colour = true}), has("\x1b[0;38;5;33mAA\x1b[0;38;5;35mC"));
}

TEST_CASE("a strip tells separate files from finely interleaved ones") {
    Sketch separate;
    separate.add("a", {at(0, 0, 2400)}).add("b", {at(0, 90'000, 2400)});
    CHECK(draw_strip(pieces_on(separate.layout, 0)) == std::string(12, 'A') + std::string(12, 'B'));
    Sketch mixed;
    mixed.add("a", striped(0, 2400, 1, 2)).add("b", striped(1, 2400, 1, 2));
    const std::string strip = draw_strip(pieces_on(mixed.layout, 0));
    CHECK(strip.find_first_not_of("ab") == std::string::npos);
    CHECK_THAT(strip, has("ab") && has("ba"));
}

TEST_CASE("a diff lists what was added, removed and moved, under any root") {
    const std::string root = GENERATE("d", "copy");
    Sketch before;
    before.add("d/gone", {at(0, 1, 1)})
        .add("d/hidden/f", {})
        .add("d/moved", {at(0, 2, 2)})
        .add("d/same", {at(0, 9, 2)});
    Sketch after(root);
    after.add(root + "/moved", striped(20, 2, 1, 5))
        .add(root + "/new", {})
        .add(root + "/same", {at(0, 9, 1, Extent::shared), at(1, 10, 1)});
    after.layout.skipped = {{root + "/gone", error_text(ENOENT)}, {root + "/hidden", error_text(EACCES)}};

    const LayoutDiff diff = analyse(before.layout, after.layout, {});
    std::vector<std::string> changes;
    for (const FileChange& change : diff.changes) {
        changes.push_back(std::string(change.path()) + " " + change.name());
    }
    REQUIRE(changes ==
            std::vector<std::string>{"d/gone removed", root + "/moved changed", root + "/new added"});
    CHECK(diff.fragments_before(diff.changes[1]) == 1U);
    CHECK(diff.fragments_after(diff.changes[1]) == 2U);
}
