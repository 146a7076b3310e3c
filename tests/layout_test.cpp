#include <algorithm>
#include <csignal>
#include <filesystem>

#include "fsshare/layout/scan.hpp"
#include "support/layouts.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE_METHOD(Workbench, "a tree gives each regular file once, named as find names it", "[threads]") {
    populate(target);
    CHECK(paths_in(json({"layout", target}), target) == populated());
    CHECK(paths_in(json({"layout", "target/"}), "target") == populated());
    CHECK(paths_in(json({"layout", "target/sub", "target", "target/empty"}), "target") == populated());
    CHECK(paths_in(json({"layout", "target/symlink/"})).at(0) == "target/symlink/a");
    CHECK(by_path(json({"layout", target, "--extents"}), target)["/comb"]["extents"].size() == 2500);
}

TEST_CASE_METHOD(Workbench, "a large directory, a path past PATH_MAX and odd names are all scanned",
                 "[threads]") {
    for (int file = 0; file < 1500; ++file) write_file(target + "/" + std::to_string(file), "");
    File directory = File::open(target, O_RDONLY);
    for (int level = 0; level < 30; ++level) {
        directory =
            directory.open_entry(directory.make_unique_directory(std::string(200, 'd'), 0755), O_RDONLY);
    }
    static_cast<void>(directory.open_entry("deep", O_WRONLY | O_CREAT, 0644));
    CHECK(json({"layout", target})["summary"]["files"] == 1501);
    must_run({"rm", "-r", target});

    for (const std::string name : {"[a,b]", "q\"\\\n\x1b[31m"}) {
        write_file(home / name, "x");
        CHECK(paths_in(json({"layout", name})) == Words{name});
        CHECK_THAT(expect(0, {"layout", name, "--extents", "--map", "--sync"}).out, !has("\x1b"));
    }
}

TEST_CASE_METHOD(Workbench, "what cannot be read is listed, and the rest is reported") {
    drop_privileges();
    populate(target);
    must_run({"chmod", "0", target + "/comb", target + "/sub/deep"});
    const Json layout =
        json({"layout", "target", "missing", "target/fifo", "target/symlink", "/proc/version"}, 1);
    must_run({"chmod", "755", target + "/sub/deep"});

    std::map<std::string, std::string> reasons;
    for (const Json& entry : layout["skipped"]) reasons[entry["path"]] = entry["reason"];
    CHECK(reasons.size() == 5);
    CHECK(reasons["target/comb"] == "Permission denied");
    CHECK(reasons["target/sub/deep"] == "Permission denied");
    CHECK(reasons["missing"] == "No such file or directory");
    CHECK_THAT(reasons["target/symlink"], has("never followed"));
    CHECK(by_path(layout)["target/sub/a"]["fragments"] >= 1);
    CHECK(by_path(layout)["/proc/version"]["reason"] == "no_fiemap");
}

TEST_CASE_METHOD(Workbench, "a file that vanishes during the scan is listed") {
    write_file(target + "/going", "x");
    write_file(target + "/staying", "x");
    trace({"-P", "going", "-e", "inject=openat:error=ENOENT"});
    const Json layout = json({"layout", "target"}, 1);
    CHECK(layout["skipped"][0]["path"] == "target/going");
    CHECK(paths_in(layout) == Words{"target/staying"});
}

TEST_CASE_METHOD(Workbench, "without FIEMAP, fragments are unavailable and never zero") {
    const TempDir memory("/dev/shm");
    write_file(memory / "f", "x");
    const Json layout = json({"layout", memory.path(), "--out", "snapshot"});
    CHECK(layout["files"][0]["fragments"].is_null());
    CHECK(layout["summary"]["fragments"].is_null());
    CHECK(layout["free_space"].is_null());
    CHECK(json({"report", "snapshot"}) == layout);
    const Outcome limited = expect(0, {"layout", memory.path(), "--fail-above", "1"});
    CHECK_THAT(limited.out, has("unavailable") && has("tmpfs has no"));
    CHECK_THAT(limited.err, has("cannot judge 1 file"));

    target = memory.path();
    CHECK(first_cell()["variant"]["fragments_per_file"].is_null());
    CHECK_THAT(expect(0, run_arguments({"--details"})).out, has("unavailable"));
}

TEST_CASE_METHOD(Workbench, "a snapshot gives the same report, and is never replaced") {
    populate(target);
    const Json shown =
        json({"layout", "target", "--map", "--seek", "4ms", "--speed", "100MiB/s", "--out", "snapshot"});
    CHECK(shown["model"] == Json{{"seek_seconds", 0.004}, {"bytes_per_second", (100_MiB).count}});
    CHECK_FALSE(shown["files"][0].contains("extents"));
    CHECK(json({"report", "snapshot"}) == shown);
    const std::string stored = read_file(home / "snapshot");
    CHECK(json({"report", "snapshot", "--extents"})["files"] == Json::parse(stored)["files"]);

    write_file(home / "sorted", nlohmann::json::parse(stored).dump(1));
    CHECK(json({"report", "sorted"}) == shown);
    CHECK_THAT(expect(2, {"layout", "target", "--out", "snapshot"}).err, has("exists"));
    CHECK(read_file(home / "snapshot") == stored);
}

TEST_CASE_METHOD(Workbench,
                 "a snapshot that cannot be stored whole is removed, and the report is still printed") {
    populate(target);
    prefix = {"prlimit", "--fsize=20000"};
    CHECK_THAT(expect(1, {"layout", "target", "--out", "snapshot"}).out, has("layout score"));
    CHECK_FALSE(std::filesystem::exists(home / "snapshot"));
}

TEST_CASE_METHOD(Workbench, "what is not a sound snapshot is refused with the cause") {
    write_file(target + "/f", "x");
    write_file(home / "plain",
               expect(0, {"layout", "target", "--format", "json", "--sync", "--out", "good"}).out);
    const std::string good = read_file(home / "good");
    const auto changed = [&](const std::string& from, const std::string& to) {
        return std::string(good).replace(good.rfind(from), from.size(), to);
    };
    write_file(home / "cut", good.substr(0, good.size() - 9));
    write_file(home / "newer", changed("\"version\": 1", "\"version\": 99"));
    write_file(home / "negative", changed("\"logical\": 0", "\"logical\": -1"));
    write_file(home / "nested", "{\"a\":" + std::string(100'000, '['));
    expect(0, run_arguments({"--out", "result"}));
    for (const auto& [name, cause] : {std::pair{"plain", "lists no extents"},
                                      {"cut", "cut short"},
                                      {"newer", "use a newer fsshare"},
                                      {"negative", "whole number"},
                                      {"nested", "nests deeper"},
                                      {"result", "like with like"}}) {
        CHECK_THAT(expect(2, {"compare", "good", name}).err, has(name) && has(cause));
    }
}

TEST_CASE_METHOD(Workbench, "a second scan borrows the extents that have not changed", "[threads]") {
    populate(target);
    const Layout before = scan_paths({target}, {.sync = true});
    must_run({"sh", "-c", "head -c 9000 /dev/zero >>\"$0/sub/b\"", target});
    const Layout after = scan_paths({target}, {.sync = true, .earlier = &before});
    const Layout fresh = scan_paths({target}, {});
    REQUIRE(after.files.size() == populated().size());
    for (std::size_t index = 0; index < after.files.size(); ++index) {
        const FileLayout& file = after.files[index];
        CAPTURE(file.path);
        CHECK(file.path == fresh.files.at(index).path);
        CHECK(std::ranges::equal(file.extents, fresh.files.at(index).extents));
        CHECK((file.extents.data() == before.files.at(index).extents.data()) != file.path.ends_with("sub/b"));
    }
}

TEST_CASE_METHOD(Workbench, "compare and watch show what changed, and hold only that to the limit") {
    populate(target);
    expect(3, {"layout", "target", "--out", "before", "--fail-above", "0"});
    const std::string work =
        "echo noise; rm target/empty; echo x >target/new; head -c 9000 /dev/zero >>target/sub/b";
    const Outcome watched =
        expect(7, {"watch", "target", "--format", "json", "--", "sh", "-c", work + "; exit 7", "--help"});
    CHECK_THAT(watched.err, has("noise"));
    expect(0, {"layout", "target", "--out", "after"});

    for (const Json& diff : {Json::parse(watched.out), json({"compare", "before", "after"})}) {
        auto files = by_path(diff, "target/");
        CHECK(files.size() == 3);
        CHECK(files["empty"]["change"] == "removed");
        CHECK(files["sub/b"]["change"] == "changed");
        CHECK((files["new"]["fragments_before"].is_null() && files["new"]["fragments_after"] == 1));
        CHECK(diff["after"]["size"] == diff["before"]["size"].get<std::uint64_t>() + 9002);
    }
    CHECK_THAT(expect(3, {"compare", "before", "after", "--fail-above", "0"}).out,
               has("1 file added, 1 changed and 1 removed"));
    expect(0, {"watch", "target", "--fail-above", "0", "--", "true"});
    expect(128 + SIGKILL, {"watch", "target", "--", "sh", "-c", "kill -9 $$"});
}

TEST_CASE_METHOD(Workbench, "a signal reaches the watched command, and the report still follows") {
    Process process(command({"watch", "target", "--", "sh", "-c", "echo x >target/new; exec sleep 100"}),
                    home.path());
    wait_for([this] { return !read_file(target + "/new").empty(); });
    process.signal(SIGTERM);
    const Outcome outcome = process.wait();
    CHECK(outcome.status == -SIGTERM);
    CHECK_THAT(outcome.out, has("1 file added"));
}

TEST_CASE_METHOD(Workbench, "a wrong call about layouts gets status 2 and a cause") {
    const auto [arguments, cause] = GENERATE(table<Words, std::string>({
        {{"layout"}, "PATH is required"},
        {{"layout", ".", "--top", "-1"}, "--top"},
        {{"layout", ".", "--seek", "8"}, "with its unit"},
        {{"layout", ".", "--speed", "150"}, "--speed"},
        {{"layout", ".", "--fail-above", "1.5"}, "whole number"},
        {{"layout", ".", "--partition", "1"}, "--image"},
        {{"layout", ".", "--out", "missing/s"}, "No such file"},
        {{"layout", "--image", "."}, "is a directory"},
        {{"layout", "--image", "s.toml"}, "holds no ext2"},
        {{"watch", ".", "true"}, "DIR -- COMMAND"},
        {{"watch", ".", "--"}, "DIR -- COMMAND"},
        {{"watch", "missing", "--", "true"}, "No such file"},
        {{"watch", ".", "--", "no-such-command"}, "cannot run"},
        {{"compare", "one"}, "two snapshots"},
    }));
    const Outcome outcome = expect(2, arguments);
    CHECK_THAT(outcome.err, has(cause));
    CHECK(outcome.out.empty());
}
