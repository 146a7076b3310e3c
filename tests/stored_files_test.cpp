// Files that were stored once, and must be read for ever.

#include <filesystem>

#include "fuzz/targets.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const std::string fixtures = FSSHARE_SOURCE "/tests/fixtures/";

}  // namespace

TEST_CASE("the fuzzers' corpus is read or refused, as each file's name says") {
    std::size_t inputs = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(FSSHARE_SOURCE "/tests/fuzz/corpus")) {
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
    // Every field of that version is still there, with its value. Only sentences may be put better.
    const Json fields = report.flatten();
    const Json expected = stored.flatten();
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

TEST_CASE_METHOD(Workbench, "a snapshot of format version 1 opens whole") {
    const Json stored = Json::parse(read_file(fixtures + "snapshot-1.json"));
    const Json layout = json({"report", fixtures + "snapshot-1.json", "--extents"});
    for (const char* part : {"summary", "files", "volumes", "free_space"}) {
        CHECK(layout[part] == stored[part]);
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
