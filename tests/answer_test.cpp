// What a report says first.

#include "fsshare/base/encoding.hpp"
#include "fsshare/render/text_writer.hpp"
#include "fsshare/render/writers.hpp"
#include "fsshare/report/output.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string answer_to(const Result& result, const ReportDetails& details = {}) {
    return write_text(document_of(analyse(result), details), {});
}

/// As one line, so that a sentence is found wherever it wraps.
std::string sentences_of(const Result& result) {
    return write_text(document_of(analyse(result)), {.prose_width = 1000});
}

void check_fits_a_screen(const std::string& text, std::size_t columns = 100) {
    INFO(text);
    const auto lines = split(trimmed(text), '\n');
    CHECK(lines.size() <= 40);
    for (const std::string_view line : lines) {
        if (!line.starts_with("More:")) CHECK(display_width(line) <= columns);
    }
}

void scale_time(Result& result, std::size_t record, double factor) {
    result.trials.at(record).measurements[0].time *= factor;
}

}  // namespace

TEST_CASE("the finding and what to do come first, and then a line for each cell") {
    const std::string text =
        answer_to(result_with({2, 1}, {"files=2,4"}), {.command = "fsshare report --details r"});
    CHECK(text ==
          "my on /mnt/disk · disk · 3 rounds · reads were cold\n"
          "\n"
          "- Reading 2 files of 64 MiB at once takes 2.00× as long as reading them one after another. Read "
          "one\n"
          "  file at a time, or in larger blocks; `fsshare advise /mnt/disk` measures how large.\n"
          "\n"
          "         files      MiB/s   time  95% range\n"
          "Reading      2   100 → 50  2.00×  1.95–2.05  slower\n"
          "             4  100 → 100  1.00×  0.98–1.03  same\n"
          "\n"
          "More: fsshare report --details r\n");
}

TEST_CASE("every format has the finding before the cells, and says a gain as a time") {
    const Report report = analyse(result_with({0.5}));
    for (const std::string& text : {write_text(document_of(report, {.all = true}), {}),
                                    write_markdown(document_of(report, {}, doc::Medium::page)),
                                    write_html(document_of(report, {}, doc::Medium::web))}) {
        CHECK(text.find("takes 0.50× as long") < text.find("95% range"));
        CHECK_THAT(text, has("95% range") && !has("× faster") && !has("as fast"));
    }
}

TEST_CASE("an unclear cell says what is known, rounded against itself") {
    // The interval is 1.008 to 1.0599.
    CHECK_THAT(sentences_of(result_with({1.034})),
               has("at once costs at most 6% more than reading them one after another.") &&
                   has("unclear: at most +6%"));
    CHECK_THAT(sentences_of(result_with({0.96})), has("costs nothing, and may save up to 7%"));
    CHECK_THAT(sentences_of(result_with({1})),
               has("takes as long as reading them one after another, within 5%"));
}

TEST_CASE("a variant that does more work is not simply called slower") {
    Result result = result_with({2});
    for (TrialRecord& record : result.trials) {
        if (record.trial == 1) record.measurements[0].readings.set(files::reading::bytes, 200_MiB);
    }
    CHECK_THAT(sentences_of(result), has("But it moves 2.00× as many bytes; a byte takes 1.00× as long."));
}

TEST_CASE("a sweep of any size fits a screen, keeps its worst cell and says what it left out") {
    std::vector<double> ratios(200, 1.0);
    ratios[137] = 7;
    const Result result = result_with(ratios, {"files={ from = 1, to = 200, step = 1 }"});
    check_fits_a_screen(answer_to(result));
    CHECK_THAT(answer_to(result), has("138  100 → 14.3  7.00×") && has("more cells"));
    CHECK(split(answer_to(result, {.all = true}), '\n').size() > 600);
}

TEST_CASE("many tables with long titles fit a screen, also a narrow one") {
    Result result = result_with({2});
    Table table = result.header.scenario.tables.front();
    table.title = "A title that is far too long to stand beside the figures of its cells";
    result.header.scenario.tables.assign(60, table);
    result.header.pairings.assign(60, result.header.pairings.front());
    check_fits_a_screen(answer_to(result));
    CHECK_THAT(sentences_of(result), has("more findings") && has(table.title + "\n"));
    const doc::Document narrow = document_of(analyse(result), {.width = 72});
    const std::string text = write_text(narrow, {.width = 72});
    for (const std::string_view line : split(text, '\n')) CHECK(display_width(line) <= 72);
}

TEST_CASE("a warning is in the first answer only if it could change a verdict") {
    Result result = result_with({GENERATE(1.0, 2.0)});
    const auto read_by_a_stranger = [&result](std::size_t record, Bytes size) {
        Fields& readings = result.trials.at(record).measurements[0].readings;
        readings.set(files::reading::disk_read, 100_MiB + size);
        readings.set(files::reading::disk_written, Bytes{0});
    };
    bool shown = false;
    SECTION("a little, in every trial") {
        for (std::size_t record = 0; record < 6; record += 2) read_by_a_stranger(record, 904_KiB);
    }
    SECTION("much, in every trial") {
        for (std::size_t record = 0; record < 6; ++record) read_by_a_stranger(record, 50_MiB);
        shown = true;
    }
    SECTION("much, in one trial that it slowed") {
        read_by_a_stranger(3, 50_MiB);
        scale_time(result, 3, 1.6);
        shown = true;
    }
    SECTION("much, in one round whose two arms it slowed alike") {
        for (const std::size_t record : {2U, 3U}) {
            read_by_a_stranger(record, 50_MiB);
            scale_time(result, record, 1.6);
        }
        shown = true;
    }
    SECTION("much, in one trial that took as long as the others") {
        read_by_a_stranger(3, 50_MiB);
    }
    const std::string text = sentences_of(result);
    CHECK((text.find("foreign_io") != std::string::npos) == shown);
    CHECK(text.find("foreign_io") == text.rfind("foreign_io"));
    CHECK((text.find("1 minor warning") == std::string::npos) == shown);
    CHECK_THAT(answer_to(result, {.all = true}), has("Somebody else"));
}

TEST_CASE_METHOD(Workbench,
                 "every stored result gives an answer that fits a screen, and more with --details") {
    const std::string path =
        source_path("tests/fixtures/version-1/") +
        GENERATE("files.jsonl", "cpu-cache.jsonl", "executions.jsonl", "stopped.jsonl", "report.json");
    for (const Words& call : {Words{"report", path}, Words{"compare", path, path}}) {
        const std::string text = expect(0, call).out;
        check_fits_a_screen(text);
        CHECK(expect(0, call + Words{"--details"}).out.size() > text.size());
    }
}

TEST_CASE_METHOD(Workbench, "an option is honoured or refused, and never ignored") {
    const std::string stored = source_path("tests/fixtures/version-1/");
    const std::string both =
        expect(0, run_arguments({"--dir", ".", "--label", "a", "--label", "b", "--latency", "--spread"})).out;
    CHECK_THAT(both, has("read · a") && has("read · b") && has("p99.9") && has("CV %"));
    CHECK_THAT(expect(0, {"report", stored + "files.jsonl", "--latency"}).out, has("p99.9") && !has("CV %"));
    for (const auto& [call, cause] : std::vector<std::pair<Words, std::string>>{
             {Words{"report", stored + "snapshot.json", "--latency"}, "snapshot"},
             {Words{"compare", stored + "snapshot.json", stored + "snapshot.json", "--details"}, "snapshot"},
             {Words{"compare", stored + "snapshot.json", stored + "snapshot.json", "--fail-slower", "5"},
              "no times"},
             {Words{"report", stored + "cpu-cache.jsonl", "--latency"}, "no single calls"},
             {Words{"report", "thesis/table-3.8", "--spread"}, "published"},
             {Words{"run", "cpu/overhead", "--latency"}, "no single calls"},
             {Words{"run", "cpu/overhead", "--dir", "missing"}, "missing"},
             {Words{"advise", "--set", "write_limit=1GiB"}, "write_limit"}}) {
        CHECK_THAT(expect(2, call).err, has(cause));
    }
}

TEST_CASE_METHOD(Workbench, "a processor run says nothing of files or of a disk's space") {
    CHECK(json({"run", "cpu/overhead", "--dry-run"}).at("space_free").is_null());
    const Json report = json({"run", "cpu/overhead", "--set", "time_limit=1ms", "--set", "rounds=5"});
    CHECK(warned(report, "time_limit"));
    CHECK_THAT(report["warnings"].dump(), has("fewer cells") && !has("files"));
}
