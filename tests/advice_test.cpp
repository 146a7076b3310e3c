#include "fsshare/advise/advice.hpp"

#include "fsshare/advise/output.hpp"
#include "fsshare/render/text_writer.hpp"
#include "support/disk.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Of 4 files of 25 MiB, which stream in a second, with 256 KiB of readahead.
Report sweep_of(const std::vector<Bytes>& blocks, double switch_seconds) {
    std::vector<double> ratios;
    Words sizes;
    for (const Bytes block : blocks) {
        const auto switches = static_cast<double>(4 * units_covering(25_MiB, std::max(block, 256_KiB)) - 1);
        ratios.push_back(1 + (switches - 3) * switch_seconds);
        sizes.push_back(std::to_string(block.count) + "B");
    }
    Result result = result_with(ratios, {"file_size=25MiB", "read_block=" + join(sizes, ",")});
    result.header.host.device.emplace().readahead = 256_KiB;
    return analyse(result);
}

Report remedy_of(const std::string& key, const Value& value, double ratio,
                 const std::string& measure = "read") {
    Report report = analyse(result_with({ratio}));
    CellReport& cell = report.tables[0].cells[0];
    cell.variant.workload = cell.baseline.workload;
    cell.variant.workload.set(key, value);
    report.tables[0].measure = measure;
    return report;
}

}  // namespace

TEST_CASE("a sweep gives back the disk, and is refined to the smallest good block") {
    std::vector sweeps{sweep_of(blocks_to_try(64_MiB), 0.002)};
    CHECK(smallest_good_block(sweeps) == 2_MiB);
    CHECK(blocks_to_add(sweeps) == std::vector{1_MiB, 512_KiB});
    sweeps.push_back(sweep_of(blocks_to_add(sweeps), 0.002));

    const Advice advice = advise(sweeps, {});
    const FittedModel model = advice.model.value_or(FittedModel{});
    CHECK(model.switch_time.count() == Approx(0.002));
    CHECK(model.bytes_per_second == Approx((100_MiB).real() / 0.994));
    CHECK(model.largest_error < 1e-9);
    CHECK(advice.smallest_read_block == 2_MiB);
    CHECK(layout_options_for(model) == "--seek 2.000ms --speed 101MiB");
}

TEST_CASE("where switches are free there is nothing to gain, and where they are dear no block may do") {
    const std::vector flat{sweep_of(blocks_to_try(16_MiB), 0)};
    const Advice advice = advise(flat, std::vector{remedy_of("prefetch", 4_MiB, 1)});
    CHECK(advice.smallest_read_block == 4_KiB);
    CHECK_THAT(write_text(document_of(advice), {.prose_width = 500}),
               has("Nothing to gain here") && has("no measurable cost"));

    const std::vector dear{sweep_of(blocks_to_try(16_MiB), 0.05)};
    CHECK(Json::parse(json_text_of(advise(dear, {})))["smallest_read_block"].is_null());
    CHECK(blocks_to_add(dear).empty());
}

TEST_CASE("remedies are told by gain, with their call and their price") {
    const std::vector remedies{remedy_of("prefetch", 4_MiB, 0.8), remedy_of("preallocate", "all", 0.25),
                               remedy_of("preallocate", "all", 3, "write"),
                               remedy_of("advice", "sequential", 1.5)};
    const Advice advice = advise(std::vector{sweep_of({32_KiB}, 0.002)}, remedies);
    REQUIRE(advice.findings.size() == 2);
    CHECK_THAT(advice.findings[1], has("3 reads pay back") && has("later reading takes 0.25× as long") &&
                                       has("writing takes 3.00× as long") && has("fallocate"));
    CHECK_THAT(advice.findings[0], has("0.80× as long") && has("POSIX_FADV_WILLNEED"));
    CHECK_FALSE(advice.model);
}

TEST_CASE_METHOD(Workbench,
                 "advise tries what the file system has, leaves nothing, and hands its model to layout") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "ext3"});
    const Json advice = json(
        {"advise", disk.path(), "--set", "file_size=1MiB", "--set", "rounds=2", "--set", "precision=off"});
    CHECK(names_in(disk.path()).empty());
    CHECK(advice["blocks"].size() >= 4);
    for (const Json& remedy : advice["remedies"]) {
        const bool lacking = remedy["name"] == "preallocate" || remedy["name"] == "extent_hint";
        CHECK((remedy["verdict"] == "unsupported") == lacking);
    }
    Words layout{"layout", "s.toml"};
    const std::string options = advice["model"].value("layout_options", "--top 1");
    for (const std::string_view word : split(options, ' ')) layout.emplace_back(word);
    expect(0, layout);
}

TEST_CASE_METHOD(Workbench, "advise refuses keys that would spoil its question") {
    CHECK_THAT(expect(2, {"advise", "--set", "prefetch=1m"}).err, has("chooses prefetch itself"));
    CHECK_THAT(expect(2, {"advise", "--set", "files=2,4"}).err, has("single value"));
    CHECK_THAT(expect(2, {"advise", "--set", "files=1"}).err, has("at least 2 files"));
    CHECK_THAT(expect(2, {"advise", "s.toml"}).err, has("Not a directory"));
}
