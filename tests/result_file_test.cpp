#include "fsshare/result/result_file.hpp"

#include "fsshare/report/output.hpp"
#include "fsshare/result/result_format.hpp"
#include "support/catch.hpp"
#include "support/results.hpp"
#include "support/sandbox.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string stored(const Result& result) {
    const TempDir folder;
    ResultWriter writer(File::open(folder / "r", O_WRONLY | O_CREAT, 0600), result.header);
    for (const TrialRecord& trial : result.trials) writer.add(line_of(trial));
    writer.add(line_of(ExecutionEnd{}));
    return read_file(folder / "r");
}

Result reading_of(const std::string& content) {
    const TempDir folder;
    write_file(folder / "r", content);
    Input input(folder / "r");
    return read_result(input);
}

}  // namespace

TEST_CASE("a stored result gives the same report, with sizes and odd paths intact") {
    Result result = result_with({2.123456789, 1}, {"block_size=32k,1m"});
    result.trials[0].measurements[0].latencies = {.buckets = {{200, 3}},
                                                  .longest = std::chrono::nanoseconds(1300)};
    result.trials[0].measurements[0].streams = {0.25, 1};
    result.header.host.directory = "/mnt/a:b c\n\xff";
    const Result read = reading_of(stored(result));
    CHECK(json_text_of(analyse(read)) == json_text_of(analyse(result)));
    CHECK(read.header.host.directory == result.header.host.directory);
    CHECK(to_text(read.header.scenario.tables[0].cells[1].parameters) == "block_size = 1 MiB");
}

TEST_CASE("wherever a result is cut, its whole trials are read") {
    const std::string content = stored(result_with({2}));
    for (std::size_t length = content.find('\n') + 1; length < content.size() - 2; length += 37) {
        const Result read = reading_of(content.substr(0, length));
        const auto lines = static_cast<std::size_t>(std::ranges::count(content.substr(0, length + 1), '\n'));
        REQUIRE(read.trials.size() == lines - 1);
        REQUIRE(read.damaged_lines.empty());
        REQUIRE_FALSE(analyse(read).complete);
    }
}

TEST_CASE("a damaged line is named, and costs only itself") {
    std::string content = stored(result_with({2}));
    content.replace(content.find("\"round\":1"), 9, "\"round\":[]");
    const Result read = reading_of(content);
    CHECK(read.damaged_lines == std::vector<std::size_t>{4});
    CHECK(read.trials.size() == 5);
    CHECK(analyse(read).warnings.at(0).code == "damaged");
    CHECK_FALSE(analyse(read).complete);
}

TEST_CASE("what is not a result is refused with the cause") {
    const auto [content, cause] = GENERATE(table<std::string, std::string>({
        {"", "empty"},
        {"rounds = 3\n", "not valid JSON"},
        {"[1]\n", "does not name its format"},
        {R"({"format":"other","version":1})", "its format is \"other\""},
        {R"({"format":"fsshare-result","version":99})", "use a newer fsshare"},
        {R"({"format":"fsshare-result","version":1})", "header is damaged"},
        {std::string(100'000, '['), "nests deeper"},
    }));
    CHECK_THROWS_WITH(reading_of(content), has(cause));
}
