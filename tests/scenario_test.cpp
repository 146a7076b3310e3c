#include <filesystem>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/commands/kind.hpp"
#include "fsshare/experiments/streams/kind.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "support/scenarios.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const std::string head = "[[table]]\nname = 't'\nmeasure = 'read'\n";
const std::string reads = head + "baseline = { read = 'separate' }\nvariant = { read = 'interleaved' }\n";

Words parameters_of(const std::string& toml, const Words& overrides = {}) {
    Words parameters;
    const Scenario scenario = load_files_scenario(toml, overrides);
    for (const Cell& cell : scenario.tables.front().cells) parameters.push_back(to_text(cell.parameters));
    return parameters;
}

Cell first_cell(const std::string& toml, const Words& overrides = {}) {
    return load_files_scenario(toml, overrides).tables.front().cells.front();
}

}  // namespace

TEST_CASE("every key has its default") {
    const Scenario scenario = load_files_scenario(reads);
    CHECK(scenario.rounds == 10);
    CHECK(scenario.warmup == 1);
    CHECK(scenario.threshold == Approx(0.05));
    CHECK(
        to_text(first_cell(reads).variant) ==
        "files = 4, file_size = 64 MiB, write = separate, read = interleaved, block_size = 32 KiB, "
        "write_block = 32 KiB, read_block = 32 KiB, io_size = 32 KiB, write_access = sequential, read_access "
        "= sequential, sync = none, cache = evict, direct = none, engine = sync, depth = 1, preallocate = "
        "none, extent_hint = none, directories = shared, advice = normal, prefetch = none, verify = false, "
        "file_system = host, volume_size = auto, mkfs_options = none, mount_options = none, readahead = "
        "auto, "
        "fill = 0%, age = 0, background_writers = 0, background_readers = 0, background_rate = unlimited, "
        "clients = all, start = together, shared_file = none, read_by = other");
    CHECK(parameters_of(reads) == Words{""});
}

TEST_CASE("lists and ranges make cells") {
    const auto with = [](const std::string& line) {
        return parameters_of("[workload]\n" + line + "\n" + reads);
    };
    CHECK(with("preallocate = [false, 'All', '1m']") ==
          Words{"preallocate = none", "preallocate = all", "preallocate = 1 MiB"});
    CHECK(with("files = [3]") == Words{"files = 3"});
    CHECK(with("files = { from = 2, to = 7, step = 2 }") == Words{"files = 2", "files = 4", "files = 6"});
    CHECK(with("files = { from = 1, to = 3, times = 1.2 }") == Words{"files = 1", "files = 2", "files = 3"});
    CHECK(with("io_size = { from = '4k', to = '64k', times = 4 }") ==
          Words{"io_size = 4 KiB", "io_size = 16 KiB", "io_size = 64 KiB"});
    CHECK(with("sync = [false, true]\nfiles = [1, 2]") ==
          Words{"files = 1, sync = none", "files = 1, sync = o_sync", "files = 2, sync = none",
                "files = 2, sync = o_sync"});
}

TEST_CASE("later wins: workload, the table's workload, --set, the arm") {
    const std::string toml = "[workload]\nfiles = 1\nfile_size = 1\nio_size = 1\nblock_size = 1\n" + head +
                             "workload = { file_size = 2, io_size = 2, block_size = 2 }\n"
                             "baseline = {}\nvariant = { block_size = 4 }";
    const Cell cell = first_cell(toml, {"io_size=9", "io_size=3", "block_size=3"});
    CHECK(cell.variant.get<std::int64_t>("files") == 1);
    CHECK(cell.variant.get<Bytes>("file_size") == Bytes{2});
    CHECK(cell.variant.get<Bytes>("io_size") == Bytes{3});
    CHECK(cell.baseline.get<Bytes>("read_block") == Bytes{3});
    CHECK(cell.variant.get<Bytes>("read_block") == Bytes{4});
}

TEST_CASE("a list in the variant makes more cells against the same baseline") {
    const std::string toml = head + "baseline = {}\nvariant = { io_size = ['4k', '8k'] }";
    CHECK(parameters_of(toml) == Words{"io_size = 4 KiB", "io_size = 8 KiB"});
    CHECK(first_cell(toml).baseline.get<Bytes>("io_size") == 32_KiB);
    CHECK(parameters_of(toml, {"io_size=1k,2k"}).at(1) == "baseline_io_size = 1 KiB, io_size = 8 KiB");
}

TEST_CASE("a sweep that both arms override repeats no cell") {
    CHECK(parameters_of("[workload]\nread = ['separate', 'interleaved']\n" + reads).size() == 1);
}

TEST_CASE("--set takes lists, ranges, run keys and text with commas") {
    CHECK(parameters_of(reads, {"block-size=512,4k"}) == Words{"block_size = 512 B", "block_size = 4 KiB"});
    CHECK(parameters_of(reads, {"files={from=2,to=3,step=1}"}) == Words{"files = 2", "files = 3"});
    const Scenario scenario =
        load_files_scenario(reads, {"title=a, b=c", "rounds=6", "seed=7", "threshold=1%"});
    CHECK(scenario.title == "a, b=c");
    CHECK(scenario.rounds == 6);
    CHECK(scenario.seed == 7);
    CHECK(scenario.threshold == Approx(0.01));
}

TEST_CASE("a wrong --set is refused with the cause") {
    const auto [argument, cause] = GENERATE(table<std::string, std::string>({
        {"files", "KEY=VALUE"},
        {"file=2", "--set file=2: unknown key \"file\"; did you mean \"files\"?"},
        {"read=separate", "every arm overrides read"},
        {"file_size=1,5MiB", "\"1,5MiB\" could be one size or two"},
        {"file_size=1,048,576", "could be one size or two"},
        {"block_size=32,768", "could be one size or two"},
        {"file_size=1\u00a0MiB", "no-break space"},
        {"file_size=“1MiB”", "curly quotes"},
        {"rounds=2,3", "single value"},
        {"files=2,", "not a whole number"},
        {"kind=disks", "choose files"},
    }));
    CHECK_THROWS_WITH(load_files_scenario(reads, {argument}), has(cause));
}

TEST_CASE("a block size that neither phase would use cannot be set") {
    CHECK_THROWS_WITH(
        load_files_scenario("[workload]\nread_block = 1\nwrite_block = 1\n" + reads, {"block_size=2"}),
        has("every arm overrides block_size"));
}

TEST_CASE("a scenario as people save it means the same") {
    const std::string clean = "[workload]\nfiles = 2\nsync = 'o_sync'\n" + reads;
    const std::string saved =
        GENERATE_COPY("\xEF\xBB\xBF" + clean, "[Workload]\r\nFiles = '2'\r\nsync = 'O-Sync'\r\n" + reads,
                      "workload = { files = 2.0, sync = true }\n" + reads);
    CHECK(to_text(first_cell(saved).variant) == to_text(first_cell(clean).variant));
}

TEST_CASE("a wrong workload line gets its place, cause and a suggestion") {
    const auto [line, message] = GENERATE(table<std::string, std::string>({
        {"blocksize = 1", R"(:2:1: unknown key "blocksize"; did you mean "block_size"?)"},
        {"rounds = 1", "is a run key; move it to the top"},
        {"files = 0", ":2:9: files: 0 is too small; the least is 1"},
        {"files = 2.5", "not a whole number"},
        {"files = []", "the list is empty"},
        {"files = [2, [3]]", ":2:13: files: give a single value"},
        {"io_size = ['1k', 1024]", "1 KiB is in the list twice"},
        {"io_size = '2GiB'", "the limit is 1 GiB"},
        {"read = 'backwards'", "choose separate, interleaved or parallel"},
        {"preallocate = 'some'", "or choose none or all"},
        {"prefetch = { from = 'none', to = 4, step = 1 }", "a range takes numbers and sizes"},
        {"verify = 'maybe'", "true or false"},
        {"read = { from = 1, to = 2, step = 1 }", "only numbers and sizes"},
        {"files = { from = 1, to = 4 }", "either step or times"},
        {"files = { from = 4, to = 1, step = 1 }", "swap them"},
        {"files = { from = 1, to = 4, step = 0 }", "step: 0 is too small"},
        {"files = { from = 1, to = 4, times = 1 }", "times must be a number above 1"},
        {"io_size = { from = 1, to = '1GiB', step = 1 }", "limit of 10000 values"},
        {"files = 2020-01-01", "date"},

    }));
    CHECK_THROWS_WITH(load_files_scenario("[workload]\n" + line + "\n" + reads),
                      has("my.toml:2:") && has(message));
}

TEST_CASE("what is not TOML is refused with its place, its line and the reminder about quotes") {
    using namespace std::string_literals;
    const std::string line = GENERATE(
        as<std::string>{}, "io_size = 64KiB", "io_size = [4k, 8k]", "io_size = 1,5MiB", "io_size = “64KiB”",
        "files = 2, 4", "read = interleaved", "read = \"interleaved", "sync = True", "files = 2\rsync = true",
        "```toml", "files: 2", "# caf\xE9", "\xC4rger = 1", "\xFF\xFEr\0o"s);
    CHECK_THROWS_WITH(load_files_scenario("[workload]\n" + line + "\n" + reads),
                      has("my.toml:2:") && has("`" + printable(line) + "`") && has("straight quotes"));
}

TEST_CASE("a wrong table or file is refused with the cause") {
    const std::string hundred = "{ from = 1, to = 101, step = 1 }\n";
    const auto [toml, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"", "no [[table]]"},
        {"[table]\nname = 't'", "double brackets"},
        {"files = 2\n" + reads, "move it into [workload]"},
        {"rounds = 2\nRounds = 3\n" + reads, "given twice"},
        {reads + reads, "another table is named \"t\""},
        {head + "baseline = {}", "no variant"},
        {head + "baseline = 'separate'\nvariant = {}", "baseline holds keys and values"},
        {head + "baseline = { files = [1, 2] }\nvariant = {}", "a baseline takes single values"},
        {"[[table]]\nname = 't'\nmeasure = 'reed'", "did you mean \"read\"?"},
        {"[workload]\nfiles = " + hundred + "io_size = " + hundred + reads, "10201 cells, past the limit"},
        {std::string("\xFF\xFEr\0o\0", 6), "my.toml:1:"},
        {"a = " + std::string(100'000, '['), "my.toml:1:"},
        {"[" + join(Words(50'000, "a"), ".") + "]", "limit"},
        {std::string(300'000, '\n'), "larger than the limit"},
    }));
    CHECK_THROWS_WITH(load_files_scenario(toml), has(cause));
}

TEST_CASE("every file under scenarios/ is compiled in, byte for byte, and loads") {
    std::size_t files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("scenarios"))) {
        if (entry.path().extension() == ".toml") ++files;
    }
    CHECK(shipped_scenarios().size() == files);
    for (const auto& [name, toml] : shipped_scenarios()) {
        CHECK(std::string(toml) == read_file(source_path("scenarios/" + std::string(name) + ".toml")));
        const Scenario scenario = load_files_scenario(std::string(toml));
        if (!name.starts_with("thesis/files")) continue;
        for (const Table& table : scenario.tables) {
            CHECK(table.cells.size() == 27);
            CHECK(to_text(table.cells.back().parameters) ==
                  "files = 4, file_size = 256 MiB, block_size = 16 MiB");
            CHECK(table.cells.back().variant.get<std::string>("cache") == "drop");
        }
    }
}

TEST_CASE("the reference has a row for every key, with its words and default") {
    for (const auto& [keys, page] : {std::pair{&run_keys(), "scenarios"},
                                     {&files::schema().keys, "scenarios"},
                                     {&cpu_cache::schema().keys, "processor-caches"},
                                     {&commands::kind().schema.keys, "real-programs"},
                                     {&streams::kind().schema.keys, "how-many"}}) {
        // The keys of a new file system stand once, with those of the kind files.
        const std::string reference = read_file(source_path("docs/" + std::string(page) + ".md")) +
                                      read_file(source_path("docs/scenarios.md"));
        for (const Key& key : *keys) {
            const std::size_t start = reference.find("\n| `" + std::string(key.name) + "` |");
            INFO(key.name);
            REQUIRE(start != std::string::npos);
            const std::string row = reference.substr(start, reference.find('\n', start + 1) - start);
            CHECK_THAT(row, has(std::string(key.help)) && has(std::string(key.initial)) &&
                                has(std::string(key.follows)));
            for (const std::string& word : key.words) CHECK_THAT(row, has("`" + word + "`"));
        }
    }
}
