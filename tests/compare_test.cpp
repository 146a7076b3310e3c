#include "fsshare/compare/output.hpp"
#include "fsshare/render/text_writer.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/result/result_format.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Report report_with(const std::string& label, const std::vector<double>& ratios, const Words& overrides = {}) {
    Report report = analyse(result_with(ratios, overrides));
    report.run.label = label;
    return report;
}

Json json_of(const std::vector<Report>& reports) {
    return Json::parse(json_text_of(compare(reports)));
}

std::string text_of(const std::vector<Report>& reports) {
    return write_text(document_of(compare(reports), {.all = true}), {.prose_width = 500});
}

void store(const std::string& path, const Result& result) {
    std::string lines = line_of(result.header);
    for (const TrialRecord& trial : result.trials) lines += line_of(trial);
    write_file(path, lines + line_of(ExecutionEnd{}));
}

}  // namespace

TEST_CASE("the interval of a change is Welch's") {
    // Standard errors of 0.1 and 0.2, from 5 and 10 samples, give 12.33 degrees of freedom.
    const auto estimate = [](double ratio, double error, std::size_t samples) {
        const double factor = std::exp(student_t(static_cast<double>(samples - 1)) * error);
        return RatioEstimate{.ratio = ratio,
                             .interval = Interval{.low = ratio / factor, .high = ratio * factor},
                             .samples = samples};
    };
    const RatioEstimate change = quotient_of(estimate(3, 0.2, 10), estimate(2, 0.1, 5));
    CHECK(change.ratio == 1.5);
    CHECK(std::log(change.interval.value_or(Interval{}).high / 1.5) ==
          Approx(2.1723 * std::sqrt(0.05)).epsilon(1e-3));
    CHECK(quotient_of(estimate(3, 0, 3), estimate(2, 0, 3)).interval.value_or(Interval{}).low == 1.5);
}

TEST_CASE("a change needs both certainty and size, and disks rank by geometric mean") {
    const Words sweep{"files=1,2,3,4"};
    const std::vector reports{report_with("hdd", {2, 2, 2, 2}, sweep),
                              report_with("ssd", {3, 1, 2.02, 2.08}, sweep)};
    const Json comparison = json_of(reports);
    Words changes;
    for (const Json& cell : comparison["tables"][0]["cells"]) changes.push_back(cell["results"][1]["change"]);
    CHECK(changes == Words{"higher", "lower", "same", "inconclusive"});
    CHECK_FALSE(comparison["tables"][0]["cells"][0]["results"][0].contains("change"));
    CHECK(comparison["ranking"][0]["label"] == "ssd");
    CHECK(comparison["ranking"][0]["geometric_mean"].get<double>() ==
          Approx(std::pow(3 * 2.02 * 2.08, 0.25)));
    CHECK(warned(comparison, "one_execution"));
    CHECK_THAT(text_of(reports), has("▲ higher, +50%") && has("100 → 33.3 MiB/s") &&
                                     has("The widest gap is 1.00× against 2.00×"));
}

TEST_CASE("cells match by the keys that any file sweeps, and the rest is listed") {
    const std::vector reports{report_with("a", {2, 3}, {"files=2,4"}),
                              report_with("b", {5, 6}, {"files=4", "block_size=1m,32k"})};
    const Json cells = json_of(reports)["tables"][0]["cells"];
    REQUIRE(cells.size() == 3);
    CHECK(cells[0]["results"][1].is_null());
    CHECK(cells[1]["parameters"] == Json{{"files", 4}, {"block_size", 32768}});
    CHECK(cells[1]["results"][1]["over_reference"]["ratio"].get<double>() == Approx(2));
    CHECK(cells[2]["results"][0].is_null());
    CHECK(cells[2]["results"][1]["change"].is_null());
    CHECK(json_of(reports)["differences"] == Json::array());
    CHECK_THAT(text_of(reports), has("only in a: files = 2, block_size = 32 KiB") &&
                                     has("only in b: files = 4, block_size = 1 MiB"));
}

TEST_CASE("what differed between the set-ups is listed") {
    std::vector reports{report_with("disk", {2}), report_with("disk", {2}, {"block_size=64k"})};
    reports[0].run.host.mount = {.point = "/a", .source = "", .type = "ext4", .options = "rw,noatime"};
    reports[1].run.host.mount = {.point = "/b", .source = "", .type = "ext4", .options = "rw,nodelalloc"};
    reports[1].run.host.machine.kernel = "9.9";
    const Json comparison = json_of(reports);
    Words whats;
    for (const Json& difference : comparison["differences"]) whats.push_back(difference["what"]);
    CHECK(whats == Words{"mount_options", "kernel", "block_size"});
    CHECK(comparison["differences"][2]["values"] == Json{32768, 65536});
    CHECK(warned(comparison, "other_workload"));
    CHECK_THAT(text_of(reports), has("disk (2) against disk (1)") && has("nodelalloc") && !has("rw,"));
}

TEST_CASE("a published table is a side, but is not judged") {
    std::vector reports{parse_report(published_tables()[1].json, "t", rules_of),
                        report_with("mine", {2.28, 9}, {"sync=none,o_sync"})};
    reports[1].tables[0].name = "interleaved-read";
    const Json cell = json_of(reports)["tables"][0]["cells"][18];
    CHECK(cell["parameters"] ==
          Json{{"files", 4}, {"file_size", 64 << 20}, {"block_size", 32768}, {"sync", "none"}});
    CHECK(cell["results"][1]["over_reference"]["ratio"].get<double>() == Approx(1));
    CHECK(cell["results"][1].at("change").is_null());
    CHECK_THAT(text_of(reports), has("2.28 ± 0.13") && has("not judged") && has("cache"));
}

TEST_CASE_METHOD(Workbench, "--fail-above fails only for a slowdown that is surely that much higher") {
    store(home / "old", result_with({2}));
    store(home / "new", result_with({2.6}));
    write_file(home / "new.json", json({"report", "new"}).dump());
    CHECK_THAT(expect(3, {"compare", "old", "new", "--fail-above", "20"}).err, has("surely more than 20%"));
    CHECK(json({"compare", "old", "new.json", "--fail-above", "20%"}, 3) == json({"compare", "old", "new"}));
    CHECK_THAT(expect(0, {"compare", "old", "new", "--fail-above", "29"}).out, has("undecided"));
    expect(0, {"compare", "new", "old", "--fail-above", "0"});
    CHECK_THAT(expect(2, {"compare", "old", "new", "--fail-above", "much"}).err, has("not a percentage"));
    CHECK_THAT(expect(2, {"compare", "thesis/table-3.8", "new", "--fail-above", "5"}).err,
               has("can judge no cell"));
    expect(0, {"layout", "old", "--out", "snapshot"});
    CHECK_THAT(expect(2, {"compare", "old", "snapshot"}).err, has("like with like"));
}

TEST_CASE_METHOD(Workbench, "several directories are run in turn and compared") {
    const Words both{"--dir", home.make_directory("other"), "--out", "both"};
    const Json comparison = json(run_arguments(both));
    CHECK(comparison["format"] == "fsshare-comparison");
    CHECK(comparison["labels"][0] != comparison["labels"][1]);
    const Words files = names_in(home / "both");
    REQUIRE(files.size() == 2);
    CHECK(json({"compare", "both/" + files[0], "both/" + files[1]}) == comparison);
    CHECK_THAT(expect(2, run_arguments(both)).err, has("exists"));
    CHECK_FALSE(warned(json(run_arguments(both + Words{"--append"})), "one_execution"));
    CHECK(json(run_arguments(both + Words{"--dry-run"}))["other_directories"].size() == 1);
}

TEST_CASE_METHOD(Workbench, "a wrong second directory is refused before the first is run") {
    CHECK_THAT(expect(2, run_arguments({"--dir", "missing", "--out", "both"})).err, has("missing"));
    CHECK_THAT(expect(2, run_arguments({"--dir", "/proc", "--out", "both"})).err, has("/proc"));
    CHECK_THAT(expect(2, run_arguments({"--dir", ".", "--label", "a"})).err, has("one for each --dir"));
    CHECK_THAT(expect(2, run_arguments({"--dir", ".", "--out", "s.toml"})).err, has("no folder"));
    CHECK(names_in(home.path()) == Words{"s.toml", "target"});
}
