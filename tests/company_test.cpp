// Background writers and readers, and directories that take turns.

#include <filesystem>
#include <map>

#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string company_table(const std::string& measure, const std::string& variant) {
    return "[[table]]\nname = '" + measure + "'\nmeasure = '" + measure + "'\nbaseline = {}\nvariant = { " +
           variant + " }\n";
}

std::vector<Json> trials_in(const std::string& path) {
    std::vector<Json> trials;
    const std::string result = read_file(path);
    for (const std::string_view line : split(trimmed(result), '\n')) {
        if (Json record = Json::parse(line); record.value("record", "") == "trial")
            trials.push_back(std::move(record));
    }
    return trials;
}

}  // namespace

TEST_CASE_METHOD(Workbench, "company works only beside the measured phase, and is no stranger",
                 "[threads][alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = GENERATE("ext4", "btrfs")});
    target = disk.path();
    const std::string company = "background_writers = 2, background_readers = 2";
    use_tables(company_table("read", company) + company_table("write", company));
    const Json report = json(
        run_arguments({"--set", "file_size=16MiB", "--set", "block_size=1MiB", "--set", "sync=fdatasync"}));
    for (const Json& table : report["tables"]) {
        const Json& cell = table["cells"][0];
        CAPTURE(cell["flags"]);
        CHECK(!cell["baseline"].contains("background"));
        CHECK(cell["variant"]["background"]["bytes_per_second"] > 0);
        CHECK(cell["variant"]["background"]["asked_bytes_per_second"].is_null());
        for (const char* flag : {"foreign_io", "not_cold", "background_behind"}) CHECK(!flagged(cell, flag));
    }
    // The readers' bytes must not pass for proof that the measured files were read cold.
    const Json& cache = report["tables"][0]["cells"][0]["variant"]["cache"];
    CHECK(cache["storage_bytes"].get<double>() ==
          Approx(cache["distinct_bytes"].get<double>()).epsilon(0.15));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "company never runs ahead of its rate, and is flagged when it cannot keep it",
                 "[threads]") {
    use_tables(company_table("read", "background_writers = 3, background_rate = ['4MiB', '1TiB']"));
    const Json report =
        json(run_arguments({"--out", "r", "--set", "file_size=32MiB", "--set", "sync=o_dsync"}));
    const Json& cells = report["tables"][0]["cells"];
    CHECK(cells[0]["variant"]["background"]["asked_bytes_per_second"] == (12_MiB).count);
    CHECK(flagged(cells[1], "background_behind"));
    std::size_t paced = 0;
    for (const Json& trial : trials_in(home / "r")) {
        const Json& readings = trial["measures"]["read"]["readings"];
        if (!readings.contains("background_due") || readings["background_due"] > (1_GiB).count) continue;
        // What was late at the start of the timing may be caught up inside it.
        CHECK(readings["background_bytes"] <= readings["background_due"].get<double>() + (32_KiB * 9).real() +
                                                  readings["background_lag"].get<double>() * (12_MiB).real());
        ++paced;
    }
    CHECK(paced == 2);
    CHECK_THAT(expect(0, {"report", "r"}).out, has("company MiB/s") && has("p99") && has("beside 3 writers"));
}

TEST_CASE_METHOD(Workbench, "the company's files count towards the space that a run needs") {
    use_tables(company_table("read", "background_readers = 10"));
    CHECK(json(run_arguments({"--dry-run"}))["space_needed"] > (12_MiB).count);
    CHECK_THAT(expect(2, run_arguments({"--set", "file_size=1TiB"})).err, has("12 files of 1 TiB need"));
}

TEST_CASE_METHOD(Workbench, "several directories take turns round by round", "[threads]") {
    const std::size_t executions = GENERATE(1U, 2U);
    expect(0,
           run_arguments({"--label", "a", "--dir", home.make_directory("other"), "--label", "b", "--out",
                          "both", "--set", "rounds=3", "--set", "executions=" + std::to_string(executions)}));
    std::map<double, char> by_time;
    bool has_waited = false;
    for (const char label : {'a', 'b'}) {
        for (const Json& trial : trials_in(home / "both/s-" + label + ".jsonl")) {
            has_waited = has_waited || trial["round"] < 0;
            if (trial["round"] >= 0) by_time[trial["measures"]["read"]["readings"]["began"]] = label;
        }
    }
    std::string order;
    for (const auto& [began, label] : by_time) order += label;
    CHECK(order.size() == 12 * executions);
    CHECK(order.starts_with("aabbaabbaabb"));
    // A place that waits out a slow spell begins its next execution later.
    if (!has_waited) CHECK(order.ends_with("aabbaabbaabb"));
}

TEST_CASE_METHOD(Workbench, "a rate may be typed as reports print it") {
    const auto plan = [this](const std::string& setting) {
        return expect(0, run_arguments(
                             {"--set", "background_writers=1", "--set", setting, "--dry-run", "--out", "r"}))
            .out;
    };
    CHECK(plan("background_rate=6.95 MiB/s") == plan("background_rate=7287603"));
    CHECK(plan("background_rate=2 MiB/s") == plan("background_rate=2MiB"));
    CHECK_THAT(expect(0, {"together", "a", "b", "--set", "bandwidth=4MiB/s", "--dry-run"}).out,
               has("bandwidth = 4 MiB"));
    CHECK_THAT(expect(2, run_arguments({"--set", "file_size=2MiB/s"})).err, has("is not a size"));
}

TEST_CASE_METHOD(Workbench, "a directory that fails in its turn does not stop the others", "[threads]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.modelled = true});
    Process run(command(run_arguments({"--label", "good", "--dir", disk.path(), "--label", "bad", "--out",
                                       "both", "--set", "rounds=40", "--format", "json"})),
                home.path());
    wait_for([this] { return std::filesystem::exists(home / "both/s-bad.jsonl"); });
    wait_for_trials("both/s-bad.jsonl", 1);
    disk.fail("read");
    const Outcome outcome = run.wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has("bad: "));
    CHECK(Json::parse(outcome.out)["tables"][0]["cells"][0]["rounds"] == Json{40});
}

TEST_CASE_METHOD(Workbench, "directories that do not fit side by side run one after another") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 64});
    must_run({"mkdir", disk.path() + "/a", disk.path() + "/b"});
    target = disk.path() + "/a";
    CHECK_THAT(expect(0, run_arguments({"--dir", disk.path() + "/b", "--set", "file_size=16MiB"})).err,
               has("one after another instead of taking turns"));
}
