// Files that were stored once, and must be read for ever.

#include <filesystem>

#include "fuzz/targets.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const std::string fixtures = source_path("tests/fixtures/");

const std::string version_1 = fixtures + "version-1/";

/// A command on the files of version 1, and what the release that wrote them printed for it.
struct RecordedCommand {
    Words arguments;

    [[nodiscard]] std::string recorded(const std::string& format) const {
        std::string name;
        for (const std::string& word : arguments) {
            if (!word.starts_with("--"))
                name += (name.empty() ? "" : "_") + word.substr(0, word.find(".json"));
        }
        std::ranges::replace(name, '/', '_');
        return read_file(version_1 + "printed/" + name + "." + format);
    }

    [[nodiscard]] std::string printed(const std::string& format) const {
        const Outcome outcome =
            Process(Words{fsshare_program()} + arguments + Words{"--format", format}, version_1).wait();
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    }
};

std::vector<RecordedCommand> recorded_commands() {
    const std::string list = read_file(version_1 + "printed/commands");
    std::vector<RecordedCommand> commands;
    for (const std::string_view line : split(trimmed(list), '\n')) {
        const auto words = split(line, ' ');
        commands.push_back({Words(words.begin(), words.end())});
    }
    return commands;
}

/// Every field of `earlier` is still there, with its value. Only sentences may be put better.
void check_whole(const Json& now, const Json& earlier) {
    const Json fields = now.flatten();
    const Json expected = earlier.flatten();
    for (const auto& [pointer, value] : expected.items()) {
        if (pointer.starts_with("/findings") || pointer.ends_with("/message")) continue;
        INFO(pointer);
        if (value.is_number_float()) {
            CHECK(fields.at(pointer).get<double>() == Approx(value.get<double>()));
        } else {
            CHECK(fields.at(pointer) == value);
        }
    }
}

}  // namespace

TEST_CASE("the fuzzers' corpus is read or refused, as each file's name says") {
    std::size_t inputs = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(source_path("tests/fuzz/corpus"))) {
        if (!entry.is_regular_file()) continue;
        INFO(entry.path().string());
        CHECK(try_input(entry.path().parent_path().filename().string(), read_file(entry.path())) !=
              entry.path().filename().string().starts_with("bad-"));
        ++inputs;
    }
    CHECK(inputs >= 10);
}

TEST_CASE_METHOD(Workbench, "a result and a report of format version 1 open whole") {
    const Json stored = Json::parse(read_file(fixtures + "report-1.json"));
    const Json report = json({"report", fixtures + GENERATE("result-1.jsonl", "report-1.json")});
    CHECK(report["complete"] == true);
    check_whole(report, stored);
}

TEST_CASE("every sort of file of format version 1 opens whole") {
    const RecordedCommand command = GENERATE(from_range(recorded_commands()));
    INFO(join(command.arguments, " "));
    check_whole(Json::parse(command.printed("json")), Json::parse(command.recorded("json")));
}

TEST_CASE("CSV keeps the columns and figures of format version 1, and adds only after them") {
    const RecordedCommand command = GENERATE(from_range(recorded_commands()));
    INFO(join(command.arguments, " "));
    const std::string now = command.printed("csv");
    const std::string earlier = command.recorded("csv");
    const auto rows = split(now, '\n');
    const auto expected = split(earlier, '\n');
    REQUIRE(rows.size() == expected.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        CHECK(trimmed(rows[row].substr(0, trimmed(expected[row]).size())) == trimmed(expected[row]));
    }
}

TEST_CASE_METHOD(Workbench, "what was stored before the disk's cache was looked for says so") {
    const Json report = json({"report", version_1 + GENERATE("files.jsonl", "report.json")});
    CHECK(report["disk_cache"]["state"] == "unchecked");
    CHECK(report["speed_changes"].empty());
}

TEST_CASE_METHOD(Workbench, "a snapshot of format version 1 opens whole") {
    const Json stored = Json::parse(read_file(fixtures + "snapshot-1.json"));
    const Json layout = json({"report", fixtures + "snapshot-1.json", "--extents"});
    for (const char* part : {"summary", "files", "volumes", "free_space"}) {
        CHECK(layout[part].size() == stored[part].size());
        check_whole(layout[part], stored[part]);
    }
    CHECK(layout["summary"]["fragments"] == 9);
}

TEST_CASE_METHOD(Workbench, "a newer result is neither read nor appended to") {
    std::string newer = read_file(fixtures + "result-1.jsonl");
    newer.replace(newer.find("\"version\":1"), 11, "\"version\":2");
    write_file(home / "r", newer);
    for (const Words& call :
         {Words{"report", "r"}, {"compare", "r", "r"}, run_arguments({"--out", "r", "--append"})}) {
        CHECK_THAT(expect(2, call).err, has("use a newer fsshare"));
    }
    CHECK(read_file(home / "r") == newer);
}

TEST_CASE_METHOD(Workbench, "a document past the limits on its shape is refused") {
    std::string wide;
    for (int member = 0; member < 2000; ++member) wide += ",\"m" + std::to_string(member) + "\":0";
    const std::string start = R"({"format":")" +
                              std::string(GENERATE("fsshare-result", "fsshare-report", "fsshare-layout")) +
                              R"(","version":1)";
    write_file(home / "wide", start + wide + "}");
    write_file(home / "deep", start + ",\"a\":" + std::string(100'000, '['));
    CHECK_THAT(expect(2, {"report", "wide"}).err, has("limit of 1000 members"));
    CHECK_THAT(expect(2, {"report", "deep"}).err, has("limit of 64 levels"));
}

TEST_CASE_METHOD(Workbench, "a document whose keys a tool has sorted opens, also from a pipe") {
    write_file(target + "/format", "x");
    write_file(target + "/checks", "x");
    expect(0, {"layout", "target/format", "target/checks", "--sync", "--out", "own.json"});
    const std::string path = GENERATE(true, false) ? home / "own.json" : version_1 + "report.json";
    nlohmann::json sorted = nlohmann::json::parse(read_file(path));
    sorted["a member before the format"] = {{"format", std::string(200'000, 'x')}};
    write_file(home / "sorted", sorted.dump());

    const Json expected = json({"report", path});
    CHECK(json({"report", "sorted"}).flatten().size() == expected.flatten().size());
    prefix = {"sh", "-c", R"(cat sorted | "$@")", "sh"};
    CHECK(nlohmann::json(json({"report", "/dev/stdin"})) == nlohmann::json(expected));
}

TEST_CASE_METHOD(Workbench, "a key's value that is not UTF-8 reaches workers and appended executions") {
    const std::string name = "caf\xE9";
    write_file(home / name, std::string(20'000, 'x'));
    write_file(
        home / "s.toml",
        "kind = 'cpu_cache'\nrounds = 2\nwarmup = 0\n[[table]]\nname = 't'\nmeasure = 'time'\nworkload = { "
        "task = 'lzw', working_set = '16k' }\nbaseline = {}\nvariant = { trash = 'data' }\n");
    const Words run{"run", "s.toml", "--set", "input=" + name, "--out", "r"};
    expect(0, run + Words{"--set", "executions=2"});
    const Json cell = json(run + Words{"--append"})["tables"][0]["cells"][0];
    CHECK(cell["rounds"].size() == 3);
    CHECK(cell["variant"]["workload"]["input"] == "caf\\xe9");
    CHECK(exact_member(cell["variant"]["workload"], "input") == name);
}
