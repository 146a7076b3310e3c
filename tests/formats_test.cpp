#include <unistd.h>

#include <map>
#include <sstream>

#include "fsshare/compare/output.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/render/writers.hpp"
#include "fsshare/report/output.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const std::string hostile = "=1+1,\"<img src=x>|*a* [b](c) `d`\x1b[31m</title>";
constexpr const char* browser = "/usr/bin/chromium";

std::string csv_of(const doc::Records& records) {
    std::string text;
    write_csv(records, [&text](std::string_view part) { text += part; });
    return text;
}

std::size_t times_in(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// So many files of equal pieces, taking turns on the disk.
Layout striped(std::uint64_t files, std::uint64_t pieces, const std::string& directory) {
    Layout layout{.source = "fiemap", .roots = {"/"}, .volumes = {{.name = "/", .type = "ext4"}}};
    Arena& arena = layout.arenas.emplace_back();
    for (std::uint64_t file = 0; file < files; ++file) {
        std::vector<Extent> extents;
        for (std::uint64_t piece = 0; piece < pieces; ++piece) {
            extents.push_back(
                {.logical = 4_KiB * piece, .physical = 4_KiB * (piece * files + file), .length = 4_KiB});
        }
        layout.files.push_back({.path = arena.keep(directory + std::to_string(file)),
                                .extents = arena.keep(extents),
                                .size = 4_KiB * pieces});
    }
    sort_by_path(layout.files);
    return layout;
}

struct Palette {
    const char* scheme;
    int paper, ink, hot, cold;
};
constexpr Palette light_palette{"1", 0xffffff, 0x1c2127, 0xf0902a, 0x4aa6e0};
constexpr Palette dark_palette{"0", 0x15181c, 0xe6e9ec, 0xa84c00, 0x0a669e};

/// How many pixels of a PNG have each colour, as 0xRRGGBB.
std::map<int, int> pixels_by_colour(const std::string& path) {
    std::istringstream image(must_run({"pngtopnm", path}));
    std::string header;
    for (int line = 0; line < 3; ++line) std::getline(image, header);
    std::map<int, int> counts;
    while (image.peek() != EOF) {
        int colour = 0;
        for (int channel = 0; channel < 3; ++channel) colour = colour * 256 + image.get();
        ++counts[colour];
    }
    return counts;
}

}  // namespace

TEST_CASE("csv has a row for each cell, in bytes and seconds") {
    const std::string csv = csv_of(records_of(analyse(result_with({2, 1}, {"block_size=32k,1m"}))));
    CHECK(csv.starts_with("label,table,measure,block_size,ratio,low,high,verdict,"));
    CHECK_THAT(csv, has("\ndisk,t,read,32768,2") && has("\ndisk,t,read,1048576,") &&
                        has(",slower,false,,,1,3,") && has(",1,104857600,1500,"));
    CHECK(times_in(csv, "\n") == 3);
}

TEST_CASE("no csv field is a formula, and numbers stay numbers") {
    const doc::Records records{.columns = {"a", "b", "c"}, .rows = [](const doc::Records::Take& take) {
                                   take({"=x", " @y", -1.5});
                                   take({"+a,\"b\"", "-c\n", NAN});
                               }};
    CHECK(csv_of(records) == "a,b,c\n'=x,' @y,-1.5\n\"'+a,\"\"b\"\"\",'-c\\x0a,\n");
}

TEST_CASE("a Markdown parser gives back every text as it was") {
    const std::string text = GENERATE(as<std::string>(), "<b>a</b> &amp; *b* _c_ ~~d~~", "a | b \\| c",
                                      "[a](b) ![c](d) `e`", "# a", "1. a", "- a", "> a", "---",
                                      "www.example.com a://b c@example.com", "file_size __a__");
    const TempDir folder;
    write_file(folder / "a.md",
               write_markdown({doc::Heading{text}, doc::Paragraph{.text = text}, doc::List{{{.text = text}}},
                               doc::Table{.columns = {{.title = text}}, .rows = {{{.text = text}}}}}));
    std::string page =
        must_run({"cmark-gfm", "-e", "table", "-e", "strikethrough", "--unsafe", folder / "a.md"});
    for (const auto& [entity, letter] :
         {std::pair<std::string, std::string>{"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}}) {
        for (std::size_t at = page.find(entity); at != std::string::npos; at = page.find(entity, at + 1)) {
            page.replace(at, entity.size(), letter);
        }
    }
    INFO(page);
    CHECK(times_in(page, ">" + text + "</") == 5);
}

TEST_CASE("a page has its findings first, and then each kind of picture") {
    const Report report = analyse(result_with({2, 1, 3, 0.5}, {"files=2,4", "block_size=32k,1m"}));
    const std::string page = write_html(document_of(report, {}, doc::Medium::web));
    CHECK(page.find("<li") < page.find("<svg"));
    CHECK(times_in(page, R"(<rect class="hot")") == 2);
    CHECK(times_in(page, R"(<rect class="cold")") == 1);
    CHECK(times_in(page, "<title>round ") == 24);
    CHECK_THAT(page, has("Slowdown against block size") && has("files = 4</span>") && !has("nan") &&
                         !has("<script") && !has("://"));

    const std::vector reports{report, report};
    CHECK_THAT(write_html(document_of(compare(reports), {}, doc::Medium::web)),
               has("disk (1)</span>") && has("disk (2)</span>"));
}

TEST_CASE("the page of a million extents is under 5 MB, before and after, and names its files") {
    const Layout before = striped(4, 1000, "/a/");
    const Layout after = striped(20'000, 50, "/" + std::string(300, 'x') + "/");
    const std::string page = write_html(document_of(analyse(before, after, {}), doc::Medium::web));
    CHECK(page.size() < 5'000'000);
    CHECK_THAT(page,
               has("Before: /") && has("After: /") && has("<title>/a/3 · 3.91 MiB, 1000 fragments</title>"));
}

TEST_CASE_METHOD(Workbench, "every command has every format, in which a user's text stays text") {
    const std::string folder = home.make_directory("=<img src=x>|\x1b[31m");
    write_file(folder + "/a", "a");
    expect(0, run_arguments({"--out", "r", "--label", hostile, "--set", "title=" + hostile}));
    const std::vector<Words> commands{{"report", "r"},
                                      {"compare", "r", "r"},
                                      {"layout", folder, "--sync", "--map", "--extents"},
                                      {"watch", folder},
                                      run_arguments({"--dry-run", "--dir", folder})};
    for (const std::string format : {"text", "csv", "markdown", "html"}) {
        for (const Words& command : commands) {
            const Words last =
                command[0] == "watch" ? Words{"--", "sh", "-c", "echo a >>\"$0/a\"", folder} : Words{};
            const std::string out = expect(0, command + Words{"--format", format} + last).out;
            CAPTURE(format, command[0]);
            CHECK_THAT(out, has("img src=x") && !has("\x1b"));
            if (format == "csv") CHECK_THAT(out, !has("\n=") && !has("\"="));
            if (format == "html") CHECK_THAT(out, !has("<img"));
            if (format == "markdown") CHECK(times_in(out, "<img") == times_in(out, "\\<img"));
        }
    }
    CHECK_THAT(expect(2, {"doctor", "--format", "csv"}).err, has("text or json"));
}

TEST_CASE_METHOD(Workbench, "a browser shows the page offline, in light and in dark") {
    SKIP_UNLESS(::access(browser, X_OK) == 0, "Chromium is not installed")
    SKIP_UNLESS(::access("/usr/bin/pngtopnm", X_OK) == 0, "Netpbm is not installed")
    write_file(home / "page.html",
               expect(0, run_arguments({"--label", hostile, "--set", "title=" + hostile, "--set",
                                        "block_size=32k,64k", "--format", "html"}))
                   .out);
    const auto load = [&](const Words& options) {
        // As root, it does not start with its sandbox.
        const Words sandbox = ::geteuid() == 0 ? Words{"--no-sandbox"} : Words{};
        return must_run(Words{browser} + sandbox +
                        Words{"--headless", "--disable-quic", "--no-first-run", "--disable-component-update",
                              "--disable-sync", "--disable-gpu", "--disable-dev-shm-usage",
                              "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                              "--user-data-dir=" + home / "profile"} +
                        options + Words{"file://" + home / "page.html"});
    };
    const std::string shown = load({"--dump-dom"});
    CHECK_THAT(shown, has("<h1>=1+1,\"&lt;img src=x&gt;") && has("The latency of a call") && has("</svg>") &&
                          !has("<img"));

    // Ratios past 4 get the heat map's colours at full strength.
    const Report report = analyse(result_with({5, 5, 5, 0.2}, {"files=2,4", "block_size=32k,1m"}));
    write_file(home / "page.html", write_html(document_of(report, {}, doc::Medium::web)));
    for (const Palette& palette : {light_palette, dark_palette}) {
        CAPTURE(palette.scheme);
        load({"--screenshot=" + home / "page.png", "--window-size=1000,1200", "--force-color-profile=srgb",
              std::string("--blink-settings=preferredColorScheme=") + palette.scheme});
        auto pixels = pixels_by_colour(home / "page.png");
        CHECK(pixels[palette.paper] > 500'000);
        CHECK(pixels[palette.ink] > 500);
        // A cell is 138 by 44 pixels, of which its text covers some.
        CHECK(pixels[palette.hot] / (138.0 * 44) == Approx(3 * 0.88).epsilon(0.13));
        CHECK(pixels[palette.cold] / (138.0 * 44) == Approx(0.88).epsilon(0.13));
    }
}
