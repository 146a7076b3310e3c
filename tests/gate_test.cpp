// Speeds, ranks and gates in a comparison.

#include "fsshare/compare/gate.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "support/results.hpp"
#include "support/simulated_run.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

struct DiskTraits {
    /// The seconds of a baseline.
    double time = 1;
    double slowdown = 2;
    std::size_t cells = 1;
    ExecutionId executions = 1;
    /// Of the logarithms: for each arm of each cell, between executions and between rounds.
    double between = 0;
    double within = 0.01;
};

/// Three rounds to an execution. It has the figures that a comparison needs, and none that take long to
/// derive.
Report simulated_disk(const std::string& label, const DiskTraits& disk, Noise& noise) {
    Report report{.run = {}, .complete = true, .rules = &rules_of("files")};
    report.run.label = label;
    report.run.scenario.threshold = 0.05;
    TableReport& table =
        report.tables.emplace_back(TableReport{.name = "t", .title = "", .measure = "read", .cells = {}});
    for (std::size_t index = 0; index < disk.cells; ++index) {
        CellReport cell{.parameters = {{.name = "files", .value = static_cast<std::int64_t>(index)}},
                        .baseline = {},
                        .variant = {}};
        cell.rounds.assign(disk.executions, 3);
        for (auto [arm, time] :
             {std::pair{&cell.baseline, disk.time}, {&cell.variant, disk.time * disk.slowdown}}) {
            for (ExecutionId execution = 0; execution < disk.executions; ++execution) {
                const double today = time * noise.log_normal(disk.between);
                for (int round = 0; round < 3; ++round)
                    arm->values.push_back(today * noise.log_normal(disk.within));
            }
            arm->figures.set("bytes_per_second", 1e8 / geometric_mean(arm->values, cell.rounds));
        }
        cell.estimate = paired_ratio(cell.baseline.values, cell.variant.values, cell.rounds);
        table.cells.push_back(std::move(cell));
    }
    return report;
}

bool passes(const std::vector<Report>& reports, const ComparisonLimits& limits) {
    Comparison comparison = compare(reports);
    return hold_to(limits, comparison).passed;
}

}  // namespace

TEST_CASE(
    "a disk that is slow at everything ranks first by slowdown, last by speed, and fails the gate on speed") {
    Noise noise(1);
    std::vector reports{simulated_disk("fast", {}, noise),
                        simulated_disk("slow", {.time = 8, .slowdown = 1.1}, noise)};
    Comparison comparison = compare(reports);
    CHECK(hold_to({.slowdown = 0.1, .time = {}}, comparison).passed);
    const Json json = Json::parse(json_text_of(comparison));
    CHECK(warned(json, "slower_disk"));
    const Json& first = json["ranking"][0];
    CHECK((first["label"] == "slow" && first["rank"] == 1 && first["speed_rank"] == 2));
    CHECK((first["low"] < first["geometric_mean"] && first["geometric_mean"] < first["high"]));
    CHECK((json["ranking"][1]["rank"] == 2 && json["ranking"][1]["speed_rank"] == 1));
    CHECK(json["tables"][0]["cells"][0]["results"][1]["time_over_reference"]["ratio"].get<double>() ==
          Approx(4.4).epsilon(0.03));
    CHECK_THAT(comparison.findings.at(0), has("In these runs, fast was the fastest"));
    CHECK_THAT(comparison.findings.at(1), has("slow had the least slowdown") && has("choose by speed"));

    CHECK_FALSE(passes(reports, {.slowdown = {}, .time = 3.0}));
    CHECK(passes(reports, {.slowdown = {}, .time = 3.6}));
    std::swap(reports[0], reports[1]);
    CHECK(passes(reports, {.slowdown = {}, .time = 0}));
}

TEST_CASE("times are compared for equal bytes") {
    Noise noise(2);
    std::vector reports{simulated_disk("a", {}, noise), simulated_disk("b", {.time = 4}, noise)};
    ArmReport& quicker = reports[1].tables[0].cells[0].variant;
    quicker.figures.set("bytes_per_second", rate_of(quicker).value_or(0) * 4);
    CHECK(compare(reports).tables[0].cells[0].results[1].time->quotient.ratio == Approx(1).epsilon(0.03));
}

TEST_CASE("disks that cannot be told apart share a rank, and several executions speak of the disks") {
    Noise noise(3);
    const DiskTraits usual{.cells = 4, .executions = 5, .between = 0.05};
    DiskTraits worse = usual;
    worse.slowdown = 3;
    const std::vector reports{simulated_disk("a", usual, noise), simulated_disk("c", worse, noise),
                              simulated_disk("b", usual, noise)};
    const Comparison comparison = compare(reports);
    for (const Rank& rank : comparison.ranking) {
        CHECK(rank.rank == (rank.entrant == 1 ? 3 : 1));
        CHECK(rank.speed_rank == rank.rank);
    }
    CHECK_THAT(comparison.findings.at(0), has("are the fastest") && !has("In these runs"));
}

TEST_CASE("one noisy disk does not make the others tie") {
    Noise noise(6);
    std::vector reports{simulated_disk("noisy", {}, noise), simulated_disk("good", {}, noise),
                        simulated_disk("bad", {.slowdown = 3}, noise)};
    reports[0].tables[0].cells[0].estimate = {
        .ratio = 1.5, .interval = Interval{.low = 0.15, .high = 15}, .samples = 3};
    const Comparison comparison = compare(reports);
    CHECK(comparison.ranking[1].rank == 1);
    CHECK(comparison.ranking[2].rank == 3);
}

TEST_CASE("a gate that passes only for the noise says so") {
    Noise noise(7);
    std::vector reports{simulated_disk("a", {}, noise), simulated_disk("b", {}, noise)};
    reports[1].tables[0].cells[0].estimate = {
        .ratio = 8, .interval = Interval{.low = 0.8, .high = 80}, .samples = 3};
    Comparison comparison = compare(reports);
    CHECK(hold_to({.slowdown = 0.05, .time = {}}, comparison).passed);
    CHECK(warned(Json::parse(json_text_of(comparison)), "undecided"));
}

TEST_CASE("with five executions, equal disks fail the gates at most one time in twenty", "[slow]") {
    constexpr int pairs = 400;
    const DiskTraits disk{.cells = GENERATE(1U, 14U), .executions = 5, .between = 0.1, .within = 0.1};
    DiskTraits worse = disk;
    worse.slowdown *= 2;
    Noise noise(4);
    int false_alarms = 0;
    int claims = 0;
    int caught = 0;
    for (int pair = 0; pair < pairs; ++pair) {
        std::vector reports{simulated_disk("a", disk, noise), simulated_disk("b", disk, noise)};
        Comparison comparison = compare(reports);
        // Both gates at once, at the strictest limit there is.
        false_alarms += hold_to({.slowdown = 0, .time = 0}, comparison).passed ? 0 : 1;
        claims += comparison.findings.back().find("widest gap") != std::string::npos ? 1 : 0;
        reports.back() = simulated_disk("b", worse, noise);
        caught += passes(reports, {.slowdown = 0.2, .time = {}}) ? 0 : 1;
    }
    INFO(false_alarms << " false alarms, " << claims << " claims of a change, " << caught << " caught");
    CHECK(false_alarms <= pairs / 20);
    CHECK(claims <= pairs * 7 / 100);
    CHECK(caught >= pairs * 95 / 100);
}

TEST_CASE("fullness is among the differences, also for a result that has it only in a check") {
    std::vector reports{analyse(result_with({2})), analyse(result_with({2}))};
    for (Report& report : reports)
        report.run.host.mount = {.point = "/", .source = "", .type = "ext4", .options = "rw"};
    reports[0].run.checks = {{.id = "free_space", .found = "2 GiB, 93% of the file system"}};
    reports[1].run.host.mount->used = 0.1;
    CHECK(compare(reports).differences.empty());
    reports[1].run.host.mount->used = 0.85;
    CHECK(Json::parse(json_text_of(compare(reports)))["differences"] ==
          Json::parse(R"([{"what": "fullness", "values": [0.07, 0.85]}])"));
}

TEST_CASE_METHOD(Workbench, "--fail-slower gives status 3, and a run stores how full its disk was") {
    const std::string result = source_path("tests/fixtures/version-1/executions.jsonl");
    Json slower = json({"report", result});
    slower["tables"][0]["cells"][0]["variant"]["bytes_per_second"] = 1e6;
    write_file(home / "slower.json", slower.dump());
    CHECK_THAT(expect(3, {"compare", result, "slower.json", "--fail-slower", "50"}).err,
               has("surely more than 50%"));
    CHECK_THAT(expect(0, {"compare", result, "slower.json", "--fail-above", "5"}).out, has("slower_disk"));
    expect(0, {"compare", "slower.json", result, "--fail-slower", "50"});
    CHECK(json(run_arguments())["mount"]["used"] < 1);
}
