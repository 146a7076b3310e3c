// Choosing tables, asking one question, and adding to a result of other tables.

#include "support/disk.hpp"
#include "support/scenarios.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Words names_of_tables(const Json& document) {
    Words names;
    for (const Json& table : document["tables"]) names.push_back(table["name"]);
    return names;
}

const Words tiny{"--set",    "file_size=64k", "--set",         "rounds=2", "--set",
                 "warmup=0", "--set",         "precision=off", "--set",    "disk_cache=none"};

}  // namespace

TEST_CASE_METHOD(Workbench, "one question needs no file, and gets a control") {
    const Json report = json(
        Words{"run", "--baseline", "read=interleaved", "--variant", "read=parallel", "--dir", target} + tiny);
    CHECK(names_of_tables(report) == Words{"custom", "control"});
    const Json& cell = report["tables"][0]["cells"][0];
    CHECK(report["tables"][0]["measure"] == "read");
    CHECK(report["tables"][0]["title"] == "Reading in parallel");
    CHECK(cell["baseline"]["workload"]["read"] == "interleaved");
    CHECK(cell["variant"]["workload"]["read"] == "parallel");
    CHECK(cell["ratio"] > 0);
    REQUIRE(report["tables"][1]["cells"].size() == 1);
    CHECK(report["tables"][1]["cells"][0]["control"] == true);
}

TEST_CASE_METHOD(Workbench, "a question takes the rest from its scenario, and may sweep") {
    const Json plan =
        json({"run", "s.toml", "--variant", "preallocate=all,64k", "--measure", "Write", "--dry-run"});
    CHECK(plan["rounds"] == 2);
    CHECK(plan["tables"][0]["measure"] == "write");
    REQUIRE(plan["tables"][0]["cells"].size() == 2);
    CHECK(plan["tables"][0]["cells"][1]["variant"]["workload"]["preallocate"] == 65536);
    CHECK(plan["tables"][0]["cells"][1]["baseline"]["workload"]["files"] == 2);
    CHECK(json({"run", "cpu/fft", "--variant", "trash=data", "--dry-run"})["tables"][0]["measure"] == "time");
}

TEST_CASE_METHOD(Workbench, "a question about two layouts reads both equally often") {
    const Json control = json({"run", "--variant", "write=interleaved", "--dry-run"})["tables"][1]["cells"];
    REQUIRE(control.size() == 2);
    CHECK(control[1]["baseline"]["workload"]["write"] == "interleaved");
}

TEST_CASE_METHOD(Workbench, "--table runs only the tables named, in the scenario's order") {
    CHECK(names_of_tables(json({"run", "interleave-32k", "--table", "control", "--table", "interleaved-read",
                                "--dry-run"})) == Words{"interleaved-read", "control"});
}

TEST_CASE_METHOD(Workbench, "a wrong question is refused with the cause") {
    const auto [call, cause] = GENERATE(table<Words, std::string>({
        {Words{}, "needs a scenario"},
        {Words{"--baseline", "read=separate"}, "go with --variant"},
        {Words{"s.toml", "--measure", "write"}, "go with --variant"},
        {Words{"s.toml", "--table", "reed"}, "did you mean \"read\""},
        {Words{"s.toml", "--table", "read", "--variant", "files=3"}, "does not go with --table"},
        {Words{"--variant", "interleaved"}, "--variant interleaved: write KEY=VALUE"},
        {Words{"--variant", "reed=parallel"}, "did you mean \"read\""},
        {Words{"--variant", "read=[1]"}, "not a choice"},
        {Words{"--variant", "rounds=3"}, "give it with --set"},
        {Words{"--variant", "files=3", "--baseline", "files=1,2"}, "single values"},
        {Words{"--variant", "files=3", "--measure", "time"}, "--measure"},
        {Words{"--variant", "files=3", "--baseline", "files=2", "--set", "files=4"}, "would change nothing"},
    }));
    CHECK_THAT(expect(2, Words{"run"} + call).err, has(cause));
}

TEST_CASE("a title that --set has made untrue gives way to one that is true") {
    const auto title_after = [](const std::string& title, const Words& overrides) {
        return load_files_scenario(
                   "[workload]\nsync = 'o_sync'\nfile_size = '4MiB'\n[[table]]\nname = 't'\ntitle = '" +
                       title +
                       "'\nmeasure = 'read'\nworkload = { read = 'separate' }\nbaseline = { write = "
                       "'separate' }\nvariant = { write = 'interleaved' }",
                   overrides)
            .tables[0]
            .title;
    };
    CHECK(title_after("One by one", {"read=parallel"}) ==
          "Reading in parallel what was written interleaved with O_SYNC");
    CHECK(title_after("After O_SYNC", {"sync=none"}) == "Reading separately what was written interleaved");
    CHECK_THAT(title_after("Files of 4 MiB", {"file_size=1MiB"}), !has("4 MiB"));
    CHECK(title_after("One by one", {"read=separate", "file_size=1MiB", "sync=none"}) == "One by one");
}

TEST_CASE("at_most holds a table's values down, whoever gave them") {
    const auto sizes = [](const Words& overrides) {
        Words found;
        const Scenario scenario =
            load_files_scenario(table_of("read") + "at_most = { file_size = '4MiB' }", overrides);
        for (const Cell& cell : scenario.tables[0].cells)
            found.push_back(to_text(cell.variant.at("file_size")));
        return found;
    };
    CHECK_THAT(load_files_scenario(table_of("read") + "at_most = { files = 2 }", {"files=3"}).remarks.at(0),
               has("holds files down to 2"));
    CHECK(sizes({}) == Words{"4 MiB"});
    CHECK(sizes({"file_size=1MiB,8MiB,1GiB"}) == Words{"1 MiB", "4 MiB"});
    CHECK_THROWS_WITH(load_files_scenario(table_of("read") + "at_most = { read = 'parallel' }"),
                      has("only numbers and sizes"));
}

TEST_CASE_METHOD(Workbench, "the main scenario shows residual fragmentation, and writes at most 10 GiB") {
    const Json plan = json({"run", "interleave-32k", "--dry-run"});
    CHECK(plan["write_limit"].get<Bytes>() <= 10_GiB);
    CHECK(plan["bytes_written"] <= plan["write_limit"]);
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = GENERATE("ext4", "xfs", "btrfs")});
    const std::string text =
        expect(0, {"run", "interleave-32k", "--dir", disk.path(), "--table", "residual-sync-read", "--set",
                   "rounds=2", "--set", "warmup=0", "--set", "precision=off"})
            .out;
    CHECK_THAT(text, has("Writing 4 files at once with O_SYNC leaves"));
}

TEST_CASE_METHOD(Workbench,
                 "a shipped scenario appends to what its earlier form made only if those tables are named") {
    write_file(home / "interleave-32k.toml",
               read_file(source_path("tests/fixtures/version-1/interleave-32k.toml")));
    const Words where{"--dir", target, "--out", "r"};
    const Words earlier =
        names_of_tables(json(Words{"run", "interleave-32k.toml", "--set", "files=2"} + where + tiny));
    Words append =
        Words{"run", GENERATE(std::string("interleave-32k"), source_path("scenarios/interleave-32k.toml")),
              "--append"} +
        where + tiny;

    const std::string before = read_file(home / "r");
    CHECK_THAT(expect(2, append).err, has("residual-sync-read], not [interleaved-read, "));
    CHECK(read_file(home / "r") == before);

    append = append + Words{"--set", "files=2"};
    for (const std::string& name : earlier) append = append + Words{"--table", name};
    const Json report = json(append);
    CHECK(names_of_tables(report) == earlier);
    CHECK(report["tables"][0]["cells"][0]["rounds"] == Json{2, 2});
}

TEST_CASE_METHOD(Workbench, "a seed that is given with --append decides that execution") {
    for (const char* seed : {"seed=1", "seed=1", "seed=7"})
        expect(0, run_arguments({"--out", "r", "--append", "--set", seed}));
    std::vector<std::uint64_t> seeds;
    const std::string stored = read_file(home / "r");
    for (const std::string_view line : split(trimmed(stored), '\n')) {
        if (const Json record = Json::parse(line); record.value("record", "") == "execution")
            seeds.push_back(record["seed"]);
    }
    REQUIRE(seeds.size() == 3);
    CHECK(seeds[0] == 1);
    CHECK(seeds[1] != 1);
    CHECK(seeds[2] == 7);
}

TEST_CASE_METHOD(Workbench, "write_limit ends further rounds, in every execution") {
    use_tables(table_of("write"));
    // A round writes 4 MiB.
    const Json cell =
        first_cell({"--set", "rounds=20", "--set", "executions=2", "--set", "write_limit=41MiB"});
    CHECK(cell["rounds"] == Json{5, 5});
    CHECK(flagged(cell, "time_limit"));
}
