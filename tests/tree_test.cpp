// Whole trees: the orders of reading, drilling down, and what else a layout shows.

#include <sys/stat.h>
#include <filesystem>

#include "fsshare/layout/report/output.hpp"
#include "fsshare/render/text_writer.hpp"
#include "support/disk.hpp"
#include "support/layouts.hpp"
#include "support/sketch.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string findings_about(const Layout& layout, const LayoutOptions& options = {}) {
    return join(analyse(layout, options).findings, "\n");
}

Words paths_by(const Json& snapshot, const char* position) {
    std::map<std::uint64_t, std::string> sorted;
    for (const Json& file : snapshot["files"]) sorted[file.at(position)] = file["path"];
    Words paths;
    for (const auto& [number, path] : sorted) paths.push_back(path);
    return paths;
}

Words lines_without_directories(const std::string& text) {
    Words lines;
    for (const std::string_view line : split(trimmed(text), '\n')) {
        if (!line.ends_with('/')) lines.emplace_back(line);
    }
    return lines;
}

}  // namespace

TEST_CASE("reading by name costs the jumps inside files and between them") {
    Sketch sketch;
    // By name, the directory `a` comes before the file `a.x`, although its paths sort after that.
    sketch.add("d/a.x", {at(0, 110, 10)})
        .add("d/a/f", {at(0, 100, 10)})
        .add("d/b", {at(0, 125, 10), at(10, 50, 10)})
        .add("d/c", {at(0, 90'000, 10)})
        .add("d/empty", {});
    const DiskModel model;
    const LayoutReport report = analyse(sketch.layout, {});
    REQUIRE(report.orders[0]);
    CHECK(report.orders[0]->jumps == 2);
    CHECK(report.orders[0]->score == 1 - 2.0 / 49);
    CHECK(report.orders[0]->time.count() == Approx((model.seek * 3 + model.transfer(fs_block * 55)).count()));
    CHECK_FALSE(report.orders[1]);
    CHECK_FALSE(report.orders[2]);

    sketch.layout.volumes[0].addresses = Addresses::logical;
    CHECK(analyse(sketch.layout, {}).orders[0]->jumps == 3);
    sketch.layout.volumes[0].addresses = Addresses::per_file;
    CHECK_FALSE(analyse(sketch.layout, {}).orders[0]);
}

TEST_CASE("whole files do not read as nothing to gain, and scattered free space is a finding") {
    Sketch sketch;
    FreeSpace& free = sketch.add("d/db", {at(0, 100, 1000)}).layout.volumes[0].free_space.emplace();
    for (int run = 0; run < 288; ++run) free.add_run(256_KiB);
    CHECK_THAT(findings_about(sketch.layout), has("No file is in pieces") && has("VACUUM") &&
                                                  has("288 small runs, of 256 KiB") &&
                                                  has("new files will be cut up"));
    free.add_run(1_GiB);
    CHECK_THAT(findings_about(sketch.layout), !has("small runs"));
}

TEST_CASE("sizes add up past 16 EiB") {
    Sketch sketch;
    for (const char* name : {"d/a", "d/b", "d/c", "d/d"}) sketch.add(name, {}, Bytes{INT64_MAX});
    const LayoutReport report = analyse(sketch.layout, {});
    std::string json;
    write_json(report, [&json](std::string_view part) { json += part; });
    CHECK_THAT(json, has("\"size\": 36893488147419103228"));
    CHECK_THAT(write_text(document_of(report), {}), has("32 EiB"));
}

TEST_CASE_METHOD(Workbench, "the orders are those of tar, and a snapshot keeps them", "[threads]") {
    for (const char* directory : {"/z", "/a/deep", "/m", "/a/other", ""})
        write_scattered(target + directory, 40);
    const Json live = json({"layout", "target", "--out", "s"});
    const Json snapshot = Json::parse(read_file(home / "s"));
    for (const auto& [position, sort] : {std::pair{"listed", "none"}, {"by_inode", "inode"}}) {
        CHECK(paths_by(snapshot, position) ==
              lines_without_directories(must_run(
                  {"tar", "-C", home.path(), std::string("--sort=") + sort, "-cvf", "/dev/null", "target"})));
    }
    CHECK(json({"report", "s"})["read_orders"] == live["read_orders"]);

    const Json old = json({"report", source_path("tests/fixtures/version-1/snapshot.json")})["read_orders"];
    CHECK(old[0]["seconds"] > 0);
    CHECK((old[1].at("seconds").is_null() && old[2].at("jumps").is_null()));
}

TEST_CASE_METHOD(Workbench, "--exclude takes a name or a path, in a scan, a snapshot and a watch") {
    for (const char* directory : {"/a/b", "/a/skip", "/d/b"}) write_scattered(target + directory, 2);
    expect(0, {"layout", "target", "--out", "s"});
    const auto [pattern, left] = GENERATE(table<std::string, Words>({
        {"b", Words{"/a/skip/10000", "/a/skip/10001"}},
        {"*1", Words{"/a/b/10000", "/a/skip/10000", "/d/b/10000"}},
        {"a/*/", Words{"/d/b/10000", "/d/b/10001"}},
        {"target/[ad]/b", Words{"/a/skip/10000", "/a/skip/10001"}},
    }));
    CHECK(paths_in(json({"layout", "target", "--exclude", pattern}), "target") == left);
    CHECK(paths_in(json({"report", "s", "--exclude", pattern}), "target") == left);
    const Json changes = Json::parse(expect(0, {"watch", "target", "--exclude", pattern, "--format", "json",
                                                "--", "sh", "-c", "rm -r target/*"})
                                         .out);
    CHECK(paths_in(changes, "target") == left);
}

TEST_CASE_METHOD(Workbench,
                 "a report says when --exclude took all or nothing, and when hard links may be missing") {
    write_scattered(target + "/a", 1);
    write_scattered(target + "/b", 1);
    must_run({"ln", target + "/a/10000", target + "/b/link"});
    CHECK_THAT(expect(0, {"layout", "target", "--exclude", "1*", "--exclude", "link"}).out,
               has("leaves no files"));
    CHECK_THAT(expect(0, {"layout", "target", "--exclude", "./target/a"}).out, has("matched nothing"));
    expect(0, {"layout", "target", "--out", "s"});
    for (const Words& part : {Words{"./target//b"}, {"--exclude", "a"}})
        CHECK(json(Words{"report", "s"} + part)["warnings"].at(0)["code"] == "hard_links");
    CHECK(json({"report", "s", "."})["warnings"].empty());
}

TEST_CASE_METHOD(Workbench, "--depth lists directories down to a level, with all that lies below") {
    for (const char* directory : {"/a/b/c", "/a/e", "/d"}) write_scattered(target + directory, 2);
    const auto below = [this](const Words& call) {
        std::map<std::string, int> files;
        const Json layout = json(Words{"layout"} + call);
        for (const Json& directory : layout["directories"])
            files[directory["path"]] = directory["below"]["files"];
        return Json(files);
    };
    CHECK(below({GENERATE("target", "target/"), "--depth", "1"}) ==
          Json::parse(R"({"target": 6, "target/a": 4, "target/d": 2})"));
    CHECK(below({target, "--depth", "0"}) == Json{{target, 6}});
    CHECK(below({"target"}) == Json::parse(R"({"target/a/b/c": 2, "target/a/e": 2, "target/d": 2})"));
    CHECK_THAT(expect(0, {"layout", "target", "--depth", "1"}).out,
               has("with its subdirectories") && has("target/a\n"));
}

TEST_CASE_METHOD(Workbench, "one file's report keeps its neighbours, live and from a snapshot") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = "xfs"});
    populate(disk.path());
    const std::string file = disk.path() + "/sub/a";
    const Json neighbours = by_path(json({"layout", disk.path(), "--out", "all"})).at(file)["neighbours"];
    REQUIRE(neighbours[0]["path"] == disk.path() + "/sub/b");
    for (const Words& call :
         {Words{"layout", file, "--out", "one"}, Words{"report", "one"}, Words{"report", "all", file},
          Words{"report", "all", "sub/a"}, Words{"layout", file, disk.path() + "/z-link"}}) {
        const Json layout = json(call);
        CHECK(layout["summary"]["files"] == 1);
        CHECK(layout["files"][0]["neighbours"][0] == neighbours[0]);
    }
    CHECK(json({"report", "all", "sub/"})["summary"]["files"] == 3);
    CHECK_THAT(expect(2, {"report", "all", "su"}).err, has("no file at \"su\""));
}

TEST_CASE_METHOD(Workbench, "a tree past the limit on depth is cut there, and says so") {
    File directory = File::open(target, O_RDONLY | O_DIRECTORY);
    for (std::size_t level = 0; level < deepest_directory + 5; ++level) {
        REQUIRE(::mkdirat(directory.descriptor(), "d", 0755) == 0);
        directory = directory.open_entry("d", O_RDONLY | O_DIRECTORY);
        directory.open_entry("f", O_WRONLY | O_CREAT, 0644).write("");
    }
    const Json layout = json({"layout", "target"}, 1);
    CHECK(layout["summary"]["files"] == deepest_directory);
    REQUIRE(layout["skipped"].size() == 1);
    CHECK_THAT(layout["skipped"][0]["reason"].get<std::string>(), has("limit of 1000"));
    must_run({"rm", "-r", target});
}

TEST_CASE_METHOD(Workbench, "watch runs a script without #!, as a shell would") {
    write_file(home / "script", "echo \"$1\" > target/made\n");
    std::filesystem::permissions(home / "script", std::filesystem::perms::owner_all);
    CHECK_THAT(expect(0, {"watch", "target", "--", "./script", "two words"}).out, has("1 file added"));
    CHECK(read_file(target + "/made") == "two words\n");
}

TEST_CASE_METHOD(Workbench,
                 "threads that hand directories to each other find every file, with few descriptors",
                 "[threads]") {
    for (int branch = 0; branch < 12; ++branch) {
        const std::string folder = target + "/" + std::to_string(branch) + "/a/b";
        must_run({"mkdir", "-p", folder});
        for (int file = 0; file < 300; ++file) write_file(folder + "/" + std::to_string(file), "");
        write_file(folder + "/../beside", "");
    }
    prefix = {"prlimit", "--nofile=" + std::string(GENERATE("1024", "24"))};
    const Json layout = json({"layout", target});
    CHECK(layout["summary"]["files"] == 12 * 301);
    CHECK(layout["skipped"].empty());
}
