#include "fsshare/base/json.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/render/text_writer.hpp"
#include "fsshare/report/output.hpp"
#include "support/catch.hpp"
#include "support/results.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

using Words = std::vector<std::string>;

std::string text_of(const Result& result) {
    return write_text(document_of(analyse(result), {.all = true}), {.colour = false, .prose_width = 500});
}

Json first_cell(const Result& result) {
    return Json::parse(json_text_of(analyse(result)))["tables"][0]["cells"][0];
}

const Words two_by_two{"files=2,4", "block_size=32k,1m"};

}  // namespace

TEST_CASE("a row shows throughput, ratio, interval, requests and verdict") {
    const std::string text = text_of(result_with({2}, {"files=[2]"}));
    CHECK_THAT(text, has("files  slowdown (95%)  arm          MiB/s  requests  frag/file\n"
                         "    2  slower (2.00×)  separate       100      1.5k          –\n"
                         "       1.95 – 2.05     interleaved     50      1.5k          –\n"));
    CHECK_THAT(text, has("3 rounds · reads were cold"));
}

TEST_CASE("a full sweep is a grid with the block size across") {
    const std::string text = text_of(result_with({2, 1, 3, 1}, two_by_two));
    CHECK_THAT(text, has("files  32 KiB          1 MiB\n"
                         "    2  slower (2.00×)  same (1.00×)\n"
                         "       1.95 – 2.05     0.98 – 1.03\n"
                         "    4  slower (3.00×)  same (1.00×)\n"));
    CHECK_THAT(text, has("100 → 33.3 MiB/s") && has("1.5k → 1.5k"));
    CHECK_THAT(text, has("Reading 4 files of 64 MiB at once takes 3.00× as long") &&
                         has("With block_size = 1 MiB the cost is gone."));
}

TEST_CASE("a cell whose arms issue the same calls is marked, and proves no cure") {
    Result result = result_with({2, 1}, {"block_size=32k,1g"});
    result.header.pairings[0][1].same_calls = true;
    CHECK_THAT(text_of(result), has("(same calls)") && has("same: equal calls") && !has("cost is gone"));
}

TEST_CASE("the heading names every key that is not at its default") {
    CHECK_THAT(text_of(result_with({2}, {"sync=true", "read_block=8k", "io_size=32k"})),
               has("files = 4, file_size = 64 MiB, block_size = 32 KiB, read_block = 8 KiB, sync = o_sync"));
    Result result = result_with({2});
    result.trials[0].measurements[0].readings.set(files::reading::cache, "warm");
    CHECK_THAT(text_of(result), has("cold where asked") && !has("reads were cold"));
}

TEST_CASE("an arm shows its median layout, and the report says what hid the interleaving") {
    Result result = result_with({1});
    result.header.scenario.tables[0].cells[0].variant.set("write", "interleaved");
    result.header.host.mount = {.point = "/mnt", .source = "", .type = "ext4", .options = "rw"};
    const auto inspect = [&result](TrialId trial, std::int64_t round, double fragments) {
        result.inspections.push_back({{trial},
                                      round,
                                      {{files::reading::fragments_per_file, fragments},
                                       {files::reading::strip, std::string(24, 'A')}}});
    };
    inspect(0, -1, 1);
    inspect(1, -1, 99);
    for (const std::int64_t round : {0, 1, 2}) inspect(1, round, static_cast<double>(3 - round));
    CHECK(first_cell(result)["baseline"]["fragments_per_file"] == 1);
    CHECK(first_cell(result)["variant"]["fragments_per_file"] == 2);
    CHECK_THAT(text_of(result), has("leaves no extra fragments") && has(std::string(24, 'A')));
    CHECK_THAT(write_text(document_of(analyse(result), {.all = true}), {.width = 75}),
               has(" " + std::string(12, 'A') + "\n"));
    result.header.host.mount->options = "rw,nodelalloc";
    CHECK_THAT(text_of(result), !has("delayed allocation"));
}

TEST_CASE("latencies are those of all rounds, and uneven threads are pointed out") {
    Result result = result_with({2});
    for (TrialRecord& trial : result.trials) {
        LatencyHistogram calls;
        for (int call = 0; call < 100; ++call) {
            calls.add(std::chrono::microseconds(trial.round == 2 && call < 4 ? 8000 : 10));
        }
        trial.measurements[0].latencies = calls.stored();
        if (trial.trial == 1) {
            trial.measurements[0].streams = trial.round == 1 ? std::vector{0.5, 2.0} : std::vector{2.0, 0.5};
        }
    }
    const Json arm = first_cell(result)["variant"];
    CHECK(arm["latency"]["p50"].get<double>() == Approx(1e-5).epsilon(0.016));
    CHECK(arm["latency"]["p99"].get<double>() == Approx(8e-3).epsilon(0.016));
    CHECK(arm["latency"]["max"] == 8e-3);
    CHECK(arm["streams"][1] == Json{0.5, 2.0});
    CHECK_THAT(text_of(result),
               has("p99.9") && has("500 ms – 2 s") && has("the last took up to 4.00× as long"));
}

TEST_CASE("only finished pairs count, and never the warm-up") {
    Result result = result_with({2});
    result.trials.erase(result.trials.begin() + 1);
    result.trials.push_back({.trial = 0, .round = -1, .measurements = {cold_read(50)}});
    result.trials.push_back({.trial = 1, .round = -1, .measurements = {cold_read(70)}});
    result.executions[0].ending.reset();
    CHECK(first_cell(result)["baseline"]["values"] == Json{1.0, 1.0});
    CHECK(first_cell(result)["variant"]["values"] == Json{2.0, 2 * (1 / 1.01)});
    CHECK_FALSE(analyse(result).complete);
    CHECK_THAT(text_of(result), has("2 rounds") && has("incomplete"));
}

TEST_CASE("one doubtful trial flags its cell in every format") {
    const auto [name, value, code] = GENERATE(table<std::string, Value, std::string>({
        {files::reading::storage, 90_MiB, "not_cold"},
        {files::reading::storage, Value(), "cold_unproven"},
        {files::reading::resident, 5_MiB, "not_cold"},
        {files::reading::cache, "warm", "not_warm"},
        {files::reading::quiet, false, "not_quiet"},
        {reading::paused, true, "paused"},
        {files::reading::verified, true, "verify"},
        {files::reading::completed_switches, std::int64_t{49}, "reordered"},
    }));
    const bool grid = GENERATE(false, true);
    Result result = result_with({2, 2, 2, 2}, grid ? two_by_two : Words{"files=1,2,3,4"});
    result.trials[3].measurements[0].readings.set(name, value);

    const Report report = analyse(result);
    CHECK(first_cell(result)["flags"] == Json::array({code}));
    CHECK(report.tables[0].cells[1].flags.empty());
    REQUIRE(report.warnings.size() == 1);
    CHECK_THAT(report.warnings[0].message, has("1 of 24 samples"));
    CHECK_THAT(text_of(result), has("! " + code) && has(report.warnings[0].message));
    CHECK(storage_of(report).reads_were_cold == (code != "not_cold" && code != "cold_unproven"));
}

TEST_CASE("a cell without a figure is null with a reason, never infinite") {
    Result result = result_with({2});
    std::string reason;
    SECTION("a time of zero") {
        for (TrialRecord& trial : result.trials) trial.measurements[0].time = {};
        reason = "no measurable time";
    }
    SECTION("no trials") {
        result.trials.clear();
        reason = "no round was finished";
    }
    SECTION("unsupported") {
        reason = "it cannot be done";
        result.header.pairings[0][0].obstacle = reason;
        CHECK(first_cell(result)["verdict"] == "unsupported");
    }
    CHECK(first_cell(result)["ratio"].is_null());
    CHECK_THAT(first_cell(result)["reason"].get<std::string>(), has(reason));
    CHECK_THAT(text_of(result), has(reason) && !has("inf") && !has("nan"));
}

TEST_CASE("findings speak of a control as noise, and of a lone verdict among many as chance") {
    for (const auto& [ratio, sentence] :
         {std::pair{1.0, "differed by at most 3%"}, {1.3, "distrust differences"}}) {
        Result control = result_with({ratio});
        control.header.pairings[0][0].same_calls = true;
        CHECK_THAT(text_of(control), has(sentence));
    }
    std::vector<double> ratios(12, 1.0);
    ratios[5] = 1.06;
    CHECK_THAT(text_of(result_with(ratios, {"files={from=1,to=12,step=1}"})), has("may be chance"));
    ratios[5] = 2;
    CHECK_THAT(text_of(result_with(ratios, {"files={from=1,to=12,step=1}"})), !has("may be chance"));
    CHECK_THAT(text_of(result_with({1.04})),
               has("About 4 more rounds") && has("--set rounds=7") && has("needs ~4 more rounds"));
}

TEST_CASE("a user's text stays text") {
    Result result = result_with({2}, {"title=\x1b[31mred"});
    result.header.label = "a\x1b]0;b\x07";
    CHECK_THAT(text_of(result), !has("\x1b") && !has("\x07") && has("\\x1b[31mred"));
    CHECK(Json::parse(json_text_of(analyse(result)))["label"] == result.header.label);
}

TEST_CASE("prose wraps, and colour does not move a column") {
    const doc::Document document{doc::List{{{.text = "one two three"}}},
                                 doc::Table{.columns = {{.title = "size"}, {.title = "unused"}},
                                            .rows = {{{"1×", doc::Tone::bad}, {""}}}}};
    CHECK(write_text(document, {.colour = false, .width = 10}) == "- one two\n  three\nsize\n  1×\n");
    CHECK_THAT(write_text(document, {.colour = true, .width = 10}), has("\n  \x1b[31m1×\x1b[0m\n"));
}
