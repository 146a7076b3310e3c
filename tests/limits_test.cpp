// time_limit and write_limit shorten the work; and a real change of speed reaches every format.

#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::uint64_t file_size_in(const Json& cell, const char* arm) {
    return cell[arm]["workload"]["file_size"];
}

}  // namespace

TEST_CASE_METHOD(Workbench,
                 "a limit on writing shortens both arms alike, and an appended execution follows") {
    use_tables(table_of("write"));
    const Words call = run_arguments(
        {"--set", "file_size=16MiB,32MiB", "--set", "rounds=4", "--set", "write_limit=120MiB", "--out", "r"});
    const Json report = json(call);
    CHECK(warned(report, "shortened"));
    CHECK(report["scenario"]["shortened"] == Json{{"write", 8}});
    std::uint64_t size = (2_MiB).count;
    for (const Json& cell : report["tables"][0]["cells"]) {
        CHECK(cell["parameters"]["file_size"] == size);
        CHECK(file_size_in(cell, "baseline") == size);
        CHECK(file_size_in(cell, "variant") == size);
        CHECK(cell["rounds"] == Json{4});
        size *= 2;
    }
    CHECK_THAT(expect(0, {"report", "r"}).out, has("1/8 of the size") && has("write_limit"));
    CHECK(json(call + Words{"--append"})["tables"][0]["cells"][1]["rounds"] == Json{4, 4});
}

TEST_CASE_METHOD(Workbench,
                 "a question is shortened with its control, and a limit that cannot hold is told") {
    const Words question{"run",      "--variant", "write=interleaved", "--dir",
                         target,     "--set",     "disk_cache=none",   "--set",
                         "rounds=2", "--set",     "warmup=0"};
    const Json report = json(question + Words{"--set", "write_limit=20MiB"});
    CHECK(warned(report, "shortened"));
    CHECK_FALSE(warned(report, "over_write_limit"));
    CHECK_THAT(expect(0, question + Words{"--set", "write_limit=1MiB"}).out, has("past its limit of 1 MiB"));
}

TEST_CASE_METHOD(Workbench, "a quota that holds one set ends neither the probe nor the run") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = "btrfs", .mebibytes = 2000});
    must_run({"sh", "-c", R"(btrfs quota enable "$0" && btrfs qgroup limit 90M "$0")", disk.path()});
    target = disk.path();
    use_tables(
        "[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = {}\nvariant = { write = 'interleaved' }\n");
    const Json report = json(run_arguments({"--set", "disk_cache=auto", "--set", "file_size=26MiB"}));
    CHECK(report["disk_cache"]["searched_bytes"] < (90_MiB).count);
    CHECK(report["tables"][0]["cells"][0]["rounds"] == Json{2});
}

TEST_CASE_METHOD(Workbench, "limits that suffice shorten nothing") {
    const Json report = json(run_arguments({"--set", "time_limit=10min", "--set", "write_limit=1GiB"}));
    CHECK_FALSE(warned(report, "shortened"));
    CHECK(file_size_in(report["tables"][0]["cells"][0], "variant") == (1_MiB).count);
}

TEST_CASE_METHOD(Workbench, "a time limit shortens the slowest work first, in all places alike", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.modelled = true, .seek_microseconds = 4000, .megabytes_per_second = 200});
    use_tables(
        table_of("read") +
        "[[table]]\nname = 'sync'\nmeasure = 'write'\nworkload = { sync = 'o_sync', file_size = '64MiB' }\n"
        "baseline = {}\nvariant = { write = 'interleaved' }\n");
    expect(0, run_arguments({"--dir", disk.path(), "--label", "a", "--label", "b", "--set", "time_limit=15s",
                             "--out", "out"}));
    const Json fast = json({"report", "out/s-a.jsonl"});
    const Json slow = json({"report", "out/s-b.jsonl"});
    CHECK(fast["scenario"]["shortened"] == slow["scenario"]["shortened"]);
    CHECK(slow["scenario"]["shortened"]["sync"] >= 16);
    CHECK(file_size_in(slow["tables"][0]["cells"][0], "variant") == (1_MiB).count);
    for (const Json& table : slow["tables"]) CHECK(table["cells"][0]["ratio"] > 0);
}

TEST_CASE_METHOD(Workbench, "credits that run out are told with both speeds, and marked on the page",
                 "[slow][alone]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.modelled = true,
                     .seek_microseconds = 0,
                     .megabytes_per_second = 250,
                     .traits = {"credits=1200:100"}});
    target = disk.path();
    const Json report = json(run_arguments({"--set", "file_size=4MiB", "--set", "rounds=12", "--set",
                                            "direct=read", "--set", "block_size=128KiB", "--set",
                                            "io_size=128KiB", "--set", "time_limit=30s", "--out", "r"}));
    REQUIRE(report["speed_changes"].size() == 1);
    const Json& change = report["speed_changes"][0];
    CHECK(change["phase"] == "read");
    CHECK(change["bytes_per_second_before"] > change["bytes_per_second_after"].get<double>() * 3);
    const Json& arm = report["tables"][0]["cells"][0]["baseline"];
    CHECK(arm["bytes_per_second"].get<double>() ==
          Approx(change["bytes_per_second_after"].get<double>()).epsilon(0.15));
    CHECK_FALSE(arm["earlier_values"].empty());
    CHECK_THAT(report["findings"][1].get<std::string>(), has("fell for good"));

    write_file(home / "report.json", report.dump());
    CHECK(json({"report", "report.json"}) == report);
    CHECK_THAT(expect(0, {"report", "report.json", "--format", "html"}).out, has("speed changed"));
}
