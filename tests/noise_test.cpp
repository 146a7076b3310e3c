#include "fsshare/render/text_writer.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "support/disk.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Words flags_of(const Result& result, std::size_t cell = 0) {
    return analyse(result).tables.at(0).cells.at(cell).flags;
}

Result with_variant_times(const std::vector<double>& times) {
    Result result = result_with({1});
    result.trials.clear();
    for (const double time : times) {
        const auto round = static_cast<std::int64_t>(result.trials.size() / 2);
        result.trials.push_back({.trial = 0, .round = round, .measurements = {cold_read(1)}});
        result.trials.push_back({.trial = 1, .round = round, .measurements = {cold_read(time)}});
    }
    return result;
}

}  // namespace

TEST_CASE("drift, outliers and short trials are flagged, and no sample is dropped") {
    CHECK(flags_of(with_variant_times({2, 2.02, 1.98, 2.01, 2, 1.99})).empty());
    CHECK(flags_of(with_variant_times({2, 2.1, 2.2, 2.31, 2.4, 2.5})) == Words{"drift"});
    CHECK(flags_of(with_variant_times({0.004, 0.004, 0.004})) == Words{"too_short"});
    const Result spike = with_variant_times({2, 2.02, 9, 2.01, 2, 1.99});
    CHECK(flags_of(spike) == Words{"outliers"});
    CHECK(analyse(spike).tables[0].cells[0].variant.values.at(2) == 9);
}

TEST_CASE("a control that differs flags the cells that share its trials") {
    Result result = result_with({1.3, 2, 2}, {"files=1,2,3"});
    result.header.pairings[0][0].same_calls = true;
    result.header.pairings[0][1].baseline = 0;
    CHECK(flags_of(result, 0) == Words{"control_differs"});
    CHECK(flags_of(result, 1) == Words{"control_differs"});
    CHECK(flags_of(result, 2).empty());
}

TEST_CASE("only I/O beyond the allowance is somebody else's") {
    const auto [read, written, flushes, foreign] = GENERATE(table<Bytes, Bytes, Value, bool>({
        {100_MiB + 200_KiB, 100_KiB, {}, false},
        {102_MiB, Bytes{0}, {}, true},
        {100_MiB, 2_MiB, {}, true},
        {100_MiB, 105_MiB, std::int64_t{4}, false},
        {100_MiB, 130_MiB, std::int64_t{4}, true},
        {100_MiB, 130_MiB, std::int64_t{3200}, false},
    }));
    Result result = result_with({2});
    Fields& readings = result.trials[0].measurements[0].readings;
    readings.set(files::reading::disk_read, read);
    readings.set(files::reading::disk_written, written);
    readings.set(files::reading::flushes, flushes);
    CHECK(flags_of(result) == (foreign ? Words{"foreign_io"} : Words{}));
}

TEST_CASE_METHOD(Workbench, "a file system's own journal is not foreign, but another reader is", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const auto [type, options] = GENERATE(table<std::string, std::string>(
        {{"ext4", "defaults"}, {"ext3", "data=journal"}, {"xfs", "defaults"}, {"btrfs", "defaults"}}));
    const Disk disk({.type = type, .mount = options});
    target = disk.path();
    use_tables(table_of("read") + table_of("write"));
    INFO(type);
    CHECK_FALSE(
        warned(json(run_arguments({"--set", "file_size=4MiB", "--set", "sync=none,o_sync"})), "foreign_io"));

    if (type != "ext4") return;
    use_tables(table_of("read"));
    const Process stranger({"fio", "--name=stranger", "--thread", "--readonly", "--filename=" + disk.device(),
                            "--direct=1", "--bs=1m", "--time_based", "--runtime=60"});
    wait_for([&] { return json({"doctor", target}).dump().find("Somebody else") != std::string::npos; });
    CHECK(flagged(first_cell({"--set", "file_size=16MiB"}), "foreign_io"));
}

TEST_CASE("with several executions, the interval rests on their means") {
    Result result = result_with({2});
    result.executions[1] = result.executions[0];
    for (TrialRecord trial : result_with({4}).trials) {
        trial.execution = 1;
        result.trials.push_back(trial);
    }
    const CellReport cell = analyse(result).tables[0].cells[0];
    REQUIRE((cell.estimate && cell.estimate->interval));
    CHECK(cell.estimate->ratio == Approx(std::sqrt(8)));
    CHECK(cell.estimate->interval->high == Approx(std::exp2(1.5 + 12.706205 / 2)));
    CHECK_THAT(Json::parse(json_text_of(analyse(result)))["findings"].back().get<std::string>(),
               has("more executions would settle") && has("--append"));
}

TEST_CASE("executions that drift apart are flagged, however steady each one is") {
    Result result = result_with({2});
    result.trials.clear();
    for (ExecutionId execution = 0; execution < 8; ++execution) {
        result.executions[execution] = {.beginning = {.rounds = 3, .precision = 0.05},
                                        .ending = ExecutionEnd{}};
        for (TrialRecord trial : result_with({std::pow(1.2, execution)}).trials) {
            trial.execution = execution;
            result.trials.push_back(trial);
        }
    }
    CHECK(flags_of(result) == Words{"drift", "imprecise"});
    CHECK_THAT(analyse(result).warnings.back().message, has("more executions"));
}

TEST_CASE("a JSON report reads back whole, and a damaged one is refused") {
    const Report report = analyse(result_with({2, 1.04}, {"block_size=32k,1m"}));
    const Report read = parse_report(json_text_of(report), "r", rules_of);
    CHECK(json_text_of(read) == json_text_of(report));
    CHECK(write_text(document_of(read), {}) == write_text(document_of(report), {}));

    Json damaged = Json::parse(json_text_of(report));
    damaged["tables"][0]["cells"][0][GENERATE("rounds", "ratio", "variant")] = GENERATE(Json{7}, Json(-1));
    CHECK_THROWS_WITH(parse_report(damaged.dump(), "r", rules_of), has("cannot read r as a report"));
}

TEST_CASE_METHOD(Workbench, "the thesis's tables are marked as published, and have no interval of ours") {
    REQUIRE(published_tables().size() == 11);
    for (const auto& [name, text] : published_tables()) {
        const Report report = parse_report(text, "t", rules_of);
        CHECK(report.published);
        CHECK(report.tables.at(0).cells.size() == (name == "thesis/table-3.3" ? 15 : 27));
        for (const CellReport& cell : report.tables[0].cells) {
            REQUIRE((cell.estimate && !cell.estimate->interval));
        }
    }
    const Json cell = json({"report", "thesis/table-3.8"})["tables"][0]["cells"][15];
    CHECK(cell["parameters"] == Json{{"files", 3}, {"file_size", 256 << 20}, {"block_size", 32768}});
    CHECK(cell["ratio"] == 2.42);
    CHECK(cell["deviation"] == 0.05);
    CHECK_THAT(expect(0, {"report", "thesis/table-3.15"}).out,
               has("Published figures") && has("Platform 1: Athlon"));
    CHECK_THAT(expect(2, {"report", "thesis/table-3.18"}).err, has("did you mean"));
}
