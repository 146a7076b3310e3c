#include <sstream>

#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string flood_of(const std::string& item, std::size_t count) {
    std::string list = "[" + item;
    for (std::size_t index = 1; index < count; ++index) list += "," + item;
    return list + "]";
}

constexpr JsonLimits tight_limits{
    .values = 100, .items_in_list = 60, .lists = 20, .members = 30, .strings = 20, .objects = 20};

}  // namespace

TEST_CASE("each kind of value has a limit, whether it is kept or discarded") {
    const auto [flood, cause] = GENERATE(table<std::string, std::string>({
        {flood_of("{}", 21), "limit of 20 objects"},
        {flood_of("[]", 21), "limit of 20 lists"},
        {flood_of("\"\"", 21), "limit of 20 strings"},
        {flood_of("0", 61), "limit of 60 items in one list"},
        {flood_of(flood_of("null", 50), 2), "limit of 100 values"},
        {flood_of(R"({"a":0,"b":0,"c":0})", 11), "limit of 30 members"},
    }));
    for (const char* wanted : {"flood", "other"}) {
        std::stringbuf text("{\"flood\":" + flood + "}");
        CHECK_THROWS_WITH(read_json(text, {.members = {{.name = wanted}}}, tight_limits), has(cause));
    }
}

TEST_CASE("a list that is taken item by item may have any length") {
    std::stringbuf text(R"({"unused":[{}],"list":)" + flood_of(R"({"a":"x","b":[1]})", 1000) + "}");
    std::size_t items = 0;
    const auto take = [&items](const Json& item) { items += item.dump() == R"({"a":"x"})" ? 1U : 0U; };
    const JsonShape list{.name = "list", .members = {{.name = "a"}}, .take_item = take};
    CHECK(read_json(text, {.members = {list}}, tight_limits).dump() == R"({"list":[]})");
    CHECK(items == 1000);
}

TEST_CASE("a document is read as the library reads it") {
    const std::string text = R"({"z":[1,-2,0.5,[],{},[null,{"b":true}]],"a":"\u00e9","m":1,"m":{"z":[[2]]}})";
    CHECK(parse_json(text).dump() == Json::parse(text).dump());
    CHECK_THROWS_WITH(parse_json(text + "1"), has("not valid JSON"));
}

TEST_CASE_METHOD(Workbench, "a flood in a stored document is refused, wherever its format is named") {
    const std::string format = GENERATE("result", "report", "layout");
    const std::string head = R"("format":"fsshare-)" + format + R"(","version":1)";
    const std::string flood = "\"a\":" + flood_of("{}", 500'001);
    write_file(home / "first", "{" + head + "," + flood + "}");
    write_file(home / "sorted", "{" + flood + "," + head + "}");
    for (const char* name : {"first", "sorted"}) {
        CHECK_THAT(expect(2, {"report", name}).err, has("limit of 500000 objects"));
    }
}

TEST_CASE_METHOD(Workbench, "endless text and a flood in a later line of a result are refused") {
    write_file(home / "text", R"({"a":")" + std::string((9_MiB).count, 'x'));
    CHECK_THAT(expect(2, {"report", "text"}).err, has("limit of 8 MiB"));
    expect(0, run_arguments({"--out", "r"}));
    write_file(home / "r", read_file(home / "r") + flood_of("0", 1'000'001) + "\n");
    CHECK_THAT(expect(2, {"report", "r"}).err, has("line") && has("limit of 1000000 values"));
}

TEST_CASE_METHOD(Workbench, "a snapshot's lists take only entries of their kind") {
    const std::string list =
        GENERATE("files", "roots", "skipped", "warnings", "volumes", "directories", "worst");
    for (const char* item : {"{}", "[]", "0", "\"\""}) {
        // What follows the first entry is never read.
        write_file(home / "flood",
                   R"({"format":"fsshare-layout","version":1,")" + list + "\":[" + item + ",");
        CHECK_THAT(expect(2, {"report", "flood"}).err, has("as a layout snapshot") && !has("cut short"));
    }
}

TEST_CASE_METHOD(Workbench, "a snapshot opens with more entries than a document may hold at once", "[slow]") {
    expect(0, {"layout", "target", "--out", "small"});
    Json snapshot = Json::parse(read_file(home / "small"));
    snapshot.erase("roots");
    write_file(home / "large",
               "{\"roots\":" + flood_of(R"({"path":"a"})", 500'001) + "," + snapshot.dump().substr(1));
    expect(0, {"compare", "small", "large"});
}
