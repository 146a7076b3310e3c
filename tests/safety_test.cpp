#include <csignal>
#include <filesystem>

#include "fsshare/storage/owned_folder.hpp"
#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const Words endless{"--set", "rounds=1000000", "--out", "r"};

}  // namespace

TEST_CASE_METHOD(Workbench, "a stopped run keeps its trials, leaves nothing and dies of the signal") {
    const int number = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL);
    write_file(target + "/mine", "precious");
    Process process(command(run_arguments(endless + Words{"--keep"})), home.path());
    wait_for_trials("r", 4);
    process.signal(number);
    CHECK(process.wait().status == -number);

    const Json report = json({"report", "r"});
    CHECK(report["complete"] == false);
    CHECK(report["tables"][0]["cells"][0]["variant"]["values"].size() >= 2);
    CHECK(names_in(target) == Words{"mine"});
    CHECK(read_file(target + "/mine") == "precious");
}

TEST_CASE_METHOD(Workbench, "no call follows the one that a signal arrived in") {
    trace({"-e", "trace=pwrite64", "-e", "inject=pwrite64:signal=SIGTERM:when=5"});
    expect(-SIGTERM, run_arguments());
    const std::string log = read_file(home / "trace");
    CHECK_THAT(log.substr(log.find("--- SIGTERM")), !has("pwrite64"));
}

TEST_CASE_METHOD(Workbench, "a trial that was suspended is flagged, and measured again") {
    use_tables(table_of("write"));
    trace({"-e", "trace=pwrite64", "-e", "inject=pwrite64:signal=SIGCONT:when=5"});
    const Json cell = first_cell();
    CHECK(flagged(cell, "paused"));
    CHECK(cell["rounds"] == Json{2});
}

TEST_CASE_METHOD(Workbench, "a failed call gives an error and no figure from its trial") {
    use_tables(table_of("write"));
    // Each fault falls into the third trial; the result's header takes the first fsync.
    const auto [fault, cause] =
        GENERATE(table<std::string, std::string>({{"pwrite64:error=ENOSPC:when=130", "No space left"},
                                                  {"fsync:error=EIO:when=6", "Input/output error"}}));
    trace({"-e", "inject=" + fault});
    const Outcome outcome = expect(1, run_arguments({"--out", "r"}));
    CHECK_THAT(outcome.err, has(cause) && has(" in " + target) && has("2 finished trials"));
    CHECK(outcome.out.empty());
    CHECK(names_in(target).empty());

    prefix.clear();
    const Json report = json({"report", "r"});
    CHECK(report["tables"][0]["cells"][0]["variant"]["values"].size() == 1);
    CHECK_THAT(report["warnings"][0]["message"].get<std::string>(), has(cause));
}

TEST_CASE_METHOD(Workbench, "figures are printed even if the result file fills up") {
    prefix = {"sh", "-c", R"(prlimit --fsize=12000 "$@" | cat)", "-"};
    const Outcome outcome =
        expect(0, run_arguments({"--set", "file_size=1k", "--set", "rounds=20", "--format", "json"}));
    CHECK_THAT(outcome.err, has("the result file has only") && has("File too large"));
    CHECK(Json::parse(outcome.out)["tables"][0]["cells"][0]["variant"]["values"].size() == 20);
}

TEST_CASE_METHOD(Workbench, "a full or closed standard output is an error, and the result is whole") {
    prefix = {"sh", "-c", GENERATE(R"("$@" >/dev/full)", R"("$@" >&-)"), "-"};
    CHECK_THAT(expect(1, run_arguments({"--out", "r"})).err, has("standard output"));
    prefix.clear();
    CHECK(json({"report", "r"})["complete"] == true);
}

TEST_CASE_METHOD(Workbench, "what cannot fit is refused before anything is made") {
    const auto [limit, setting, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"--nofile=64", "files=200", "limit on open files is 64"},
        {"--fsize=500000", "files=2", "--set file_size=256KiB"},
        {"--core=0", "file_size=64TiB", "free, but 2 files of 64 TiB need"},
    }));
    prefix = {"prlimit", limit};
    CHECK_THAT(expect(2, run_arguments({"--set", setting})).err, has(cause));
    CHECK(names_in(home.path()) == Words{"s.toml", "target"});
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "the soft limit on open files is raised") {
    prefix = {"prlimit", "--nofile=64:256"};
    CHECK(first_cell({"--set", "files=200", "--set", "file_size=4k"})["ratio"] > 0);
}

TEST_CASE_METHOD(Workbench, "no existing file is a target or is replaced") {
    write_file(home / "file", "precious");
    std::filesystem::create_symlink("nowhere", home / "link");
    for (const char* place : {"file", "/dev/null"}) {
        CHECK_THAT(expect(2, {"run", "s.toml", "--dir", place}).err, has("Not a directory"));
    }
    for (const char* out : {"file", "link"}) {
        CHECK_THAT(expect(2, run_arguments({"--out", out})).err, has("exists"));
    }
    CHECK(read_file(home / "file") == "precious");
    CHECK(names_in(home.path()) == Words{"file", "link", "s.toml", "target"});
}

TEST_CASE_METHOD(Workbench, "a target that cannot be written is refused") {
    drop_privileges();
    std::filesystem::permissions(target, static_cast<std::filesystem::perms>(0555));
    CHECK_THAT(expect(2, run_arguments()).err, has("Permission denied") && has("--dir"));
}

TEST_CASE_METHOD(Workbench, "an odd directory name survives") {
    target = home.make_directory("a:b c\n\xff");
    CHECK(exact_member(json(run_arguments())["directory"], "path") == target);
}

TEST_CASE("only the folder of a dead run is cleared, and only its test files") {
    const TempDir parent;
    const File directory = File::open(parent.path(), O_RDONLY | O_DIRECTORY);
    std::string folder;
    std::string marker;
    {
        const OwnedFolder live(directory);
        folder = live.directory().name();
        marker = read_file(folder + "/owner");
        write_file(folder + "/file-0", "in use");
        CHECK(clear_abandoned_folders(directory) == 0);
        CHECK(read_file(folder + "/file-0") == "in use");
    }
    REQUIRE(names_in(parent.path()).empty());

    const auto plant = [&](const std::string& path, const std::string& owner) {
        std::filesystem::create_directory(path);
        write_file(path + "/owner", owner);
        write_file(path + "/file-0", "data");
    };
    SECTION("a dead run's") {
        plant(folder, marker);
        CHECK(clear_abandoned_folders(directory) == 1);
        CHECK(names_in(parent.path()).empty());
    }
    SECTION("with somebody's files in it") {
        plant(folder, marker);
        write_file(folder + "/file-notes", "precious");
        std::filesystem::create_symlink("file-notes", folder + "/file-1");
        CHECK(clear_abandoned_folders(directory) == 1);
        CHECK(names_in(folder) == Words{"file-1", "file-notes"});
    }
    SECTION("a look-alike, a copy, or a link to one") {
        plant(parent / ".fsshare-00000000", "mine");
        plant(parent / ".fsshare-copy", marker);
        plant(parent / "moved", marker);
        std::filesystem::create_directory_symlink("moved", folder);
        CHECK(clear_abandoned_folders(directory) == 0);
        for (const std::string& name : names_in(parent.path())) {
            CHECK(read_file(parent / name + "/file-0") == "data");
        }
    }
}

TEST_CASE_METHOD(Workbench, "clearing spares the files of a live run, and takes them once it is killed") {
    // Files get names where unnamed ones are refused.
    SKIP_UNLESS(can_mount(), mount_reason)
    const Mounted fuse({"bindfs", target});
    Process owner(command(Words{"run", "s.toml", "--dir", fuse.path()} + endless), home.path());
    wait_for_trials("r", 2);
    const File directory = File::open(fuse.path(), O_RDONLY | O_DIRECTORY);
    const std::string folder = target + "/" + names_in(target).at(0);
    const Words in_use{"file-0", "file-1", "owner"};

    CHECK(clear_abandoned_folders(directory) == 0);
    REQUIRE(names_in(folder) == in_use);
    wait_for_trials("r", 6);

    // A suspended run shows no sign of life but its lock.
    owner.signal(SIGSTOP);
    CHECK(clear_abandoned_folders(directory) == 0);

    owner.signal(SIGKILL);
    CHECK(owner.wait().status == -SIGKILL);
    REQUIRE(names_in(folder) == in_use);
    CHECK(clear_abandoned_folders(directory) == 1);
    CHECK(names_in(target).empty());
}
