// Many clients, under a real mpirun. All are [slow], as the sanitizers' builds leave MPI out.

#include <csignal>
#include <filesystem>
#include <regex>
#include <set>

#include "fsshare/os/mapping.hpp"
#include "support/cached_disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::string turns_table(const std::string& measure) {
    return "[[table]]\nname = '" + measure + "'\nmeasure = '" + measure +
           "'\nbaseline = { start = 'in_turn' }\nvariant = { start = 'together' }\n";
}

class ClusterBench : public Workbench {
public:
    ClusterBench() { use_tables(turns_table("write") + turns_table("read")); }

    /// Each rank's shell expands `directory`, `wrapper` and `own_arguments`, in which $R is its rank.
    [[nodiscard]] Words mpirun(int ranks, const Words& arguments) const {
        const std::string line = "R=$OMPI_COMM_WORLD_RANK; exec " + wrapper + R"( "$0" run "$@" --dir )" +
                                 directory + " " + own_arguments;
        return prefix + Words{"mpirun",
                              "--allow-run-as-root",
                              "--oversubscribe",
                              "-n",
                              std::to_string(ranks),
                              "sh",
                              "-c",
                              line,
                              program + "-mpi"} +
               arguments;
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard)
    Outcome expect_of(int ranks, int status, const Words& arguments) const {
        Outcome outcome = Process(mpirun(ranks, arguments), home.path()).wait();
        INFO(outcome.err);
        REQUIRE(outcome.status == status);
        return outcome;
    }

    [[nodiscard]] Json report_of(int ranks, const Words& arguments) const {
        return Json::parse(expect_of(ranks, 0, arguments + Words{"--format", "json"}).out);
    }

    void wait_for_first_trial(const std::string& result) const {
        wait_for([&] { return std::filesystem::exists(home / result); });
        wait_for_trials(result, 1);
    }

    /// What the first group of a pattern matched in a rank's trace.
    [[nodiscard]] std::set<std::string> traced(int rank, const std::string& pattern) const {
        const std::string log = read_file(home / "trace" + std::to_string(rank));
        const std::regex wanted(pattern);
        std::set<std::string> found;
        for (auto match = std::sregex_iterator(log.begin(), log.end(), wanted);
             match != std::sregex_iterator(); ++match)
            found.insert(match->str(1));
        return found;
    }

    std::string directory = target;
    std::string wrapper;
    std::string own_arguments;
};

using Set = std::set<std::string>;
const std::string tracer = "strace -f -y -s0 -e trace=pwrite64,pread64 -o trace$R";

}  // namespace

TEST_CASE_METHOD(ClusterBench, "clients' trials are merged, and plain fsshare reads the result", "[slow]") {
    const Json report = report_of(3, {"s.toml", "--out", "r", "--set", "clients=1,2,3,4,all", "--set",
                                      "verify=true", "--set", "executions=2"});
    CHECK(json({"report", "r"}) == report);
    CHECK(report["client_hosts"].size() == 3);
    for (const Json& table : report["tables"]) {
        REQUIRE(table["cells"].size() == 3);
        CHECK(table["cells"][0]["control"] == true);
        const Json& cell = table["cells"][2];
        CHECK(cell["parameters"]["clients"] == 3);
        CHECK(cell["rounds"] == Json{2, 2});
        CHECK(cell["variant"]["clients"][2]["rank"] == 2);
        for (const Json& client : cell["variant"]["clients"])
            CHECK(client["seconds"] < *std::ranges::max_element(cell["variant"]["values"]));
        CHECK(!flagged(cell, "not_cold"));
    }
    CHECK(report["tables"][1]["cells"][2]["variant"]["cache"]["distinct_bytes"] == (6_MiB * 4).count);
    CHECK_THAT(report["findings"].dump(),
               has("The total speed of reading") && has("server's cache cannot be seen"));
    write_file(home / "report.json", report.dump());
    CHECK(json({"report", "report.json"}) == report);
    CHECK(names_in(target).empty());
    CHECK_THAT(must_run({"ldd", program}), !has("mpi"));
}

TEST_CASE_METHOD(ClusterBench, "clients in one file write their own places, and read the next one's",
                 "[slow]") {
    const auto [layout, first, second] = GENERATE(
        table<std::string, Set, Set>({{"segmented", {"0", "1000", "2000"}, {"2500", "3500", "4500"}},
                                      {"strided", {"0", "2000", "4000"}, {"1000", "3000", "5000"}}}));
    wrapper = tracer;
    expect_of(2, 0,
              {"s.toml", "--set", "files=1", "--set", "file_size=2500", "--set", "block_size=1000", "--set",
               "shared_file=" + layout, "--set", "verify=true"});
    const auto offsets = [this](int rank, const std::string& call) {
        return traced(rank, call + R"(\(\d+<[^>]*/file-0>, [^,]*, \d+, (\d+))");
    };
    CHECK(offsets(0, "pwrite64") == first);
    CHECK(offsets(1, "pwrite64") == second);
    CHECK(offsets(0, "pread64") == second);
    CHECK(offsets(1, "pread64") == first);
}

TEST_CASE_METHOD(ClusterBench, "a client notices that another's writes were lost", "[slow]") {
    const std::string block = GENERATE(std::string("1000"), std::to_string(page_size().count));
    // Each write of rank 1 returns as if a byte had been written.
    wrapper = "$(test $R = 0 || echo strace -o /dev/null -e inject=pwrite64:retval=1)";
    const std::string message =
        expect_of(2, 1,
                  {"s.toml", "--set", "files=1", "--set", "file_size=" + std::to_string(2 * std::stoi(block)),
                   "--set", "block_size=" + block, "--set", "shared_file=strided", "--set", "verify=true"})
            .err;
    CHECK_THAT(message, has("rank 0 on ") && has("has a wrong byte"));
    CHECK((message.find("parts of the same pages") != std::string::npos) == (block == "1000"));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(ClusterBench, "the other keys work for clients", "[slow]") {
    const std::string layout = GENERATE("none", "strided");
    for (const Words& keys :
         {Words{"engine=io_uring", "depth=4", "direct=both", "read=parallel"},
          {"directories=per_file", "preallocate=256KiB", "write_access=shuffled", "cache=warm"},
          {"background_writers=1", "sync=fdatasync", "read_by=writer", "counters=page_faults"}}) {
        Words arguments{"s.toml",   "--set", "verify=true",          "--set",
                        "rounds=1", "--set", "shared_file=" + layout};
        for (const std::string& key : keys) arguments.insert(arguments.end(), {"--set", key});
        const Json report = report_of(2, arguments);
        for (const Json& table : report["tables"]) CHECK(table["cells"][0]["ratio"] > 0);
        CHECK(names_in(target).empty());
    }
    CHECK_THAT(expect_of(2, 0, {"s.toml", "--keep", "--set", "shared_file=" + layout}).err,
               has("kept for each of 2 clients"));
    CHECK(names_in(target + "/" + names_in(target).at(0)).size() == (layout == "none" ? 4 : 2));
}

TEST_CASE_METHOD(ClusterBench, "a client reads what another host wrote", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    // Ranks 0 and 1 are on one host, and 2 and 3 on another.
    wrapper = R"(unshare --uts sh -c 'hostname "$0"; exec "$@"' host$((R / 2)) )" + tracer;
    const Json report = report_of(4, {"s.toml", "--table", "read", "--set", "files=1", "--set", "rounds=1"});
    CHECK(report["tables"][0]["cells"][0]["variant"]["clients"][3]["host"] == "host1");
    for (int rank = 0; rank < 4; ++rank)
        CHECK(traced(rank, R"(pread64\(\d+<[^>]*/file-(\d)>)") == Set{std::to_string((rank + 2) % 4)});
}

TEST_CASE_METHOD(ClusterBench, "clients verify each other's data on a real shared file system", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    prefix = {source_path("tools/with-cluster"), "3"};
    directory = "$MOUNTS/$R";
    const Json report = report_of(3, {"s.toml", "--set", "verify=true", "--set", "rounds=1"});
    CHECK_THAT(report["mount"]["source"], has("mfs"));
    CHECK(warned(report, "cold_unproven"));
    CHECK(warned(report, "verify"));
    for (const Json& table : report["tables"]) {
        for (const Json& cell : table["cells"]) CHECK(cell["ratio"] > 0);
    }
}

TEST_CASE_METHOD(ClusterBench, "ranks that differ are refused before any timing", "[slow]") {
    std::string message;
    SECTION("a folder of its own") {
        must_run({"mkdir", target + "/0", target + "/1"});
        directory = target + "/$R";
        message = "is not shared with rank 0";
    }
    SECTION("another scenario") {
        own_arguments = "--set files=$((R + 1))";
        message = "not the same as on rank 0";
    }
    SECTION("a missing folder") {
        must_run({"mkdir", target + "/0"});
        directory = target + "/$R";
        message = "No such file";
    }
    SECTION("a limit") {
        wrapper = "prlimit --fsize=$((R ? 16777216 : 1073741824))";
        own_arguments = "--set file_size=32MiB";
        message = "the limit on file size";
    }
    CHECK_THAT(expect_of(2, 2, {"s.toml"}).err, has("rank 1 on ") && has(message));
    CHECK(!std::filesystem::exists(home / "fsshare-results"));
    CHECK(must_run({"find", target, "-name", ".fsshare*"}).empty());
}

TEST_CASE_METHOD(ClusterBench, "when one client fails or dies all end, with the finished trials and no files",
                 "[slow]") {
    const bool dies = GENERATE(false, true);
    wrapper = R"(sh -c 'echo $$ > pid$0; exec "$@"' $R)";
    Process run(mpirun(3, {"s.toml", "--out", "r", "--set", "rounds=100000"}), home.path());
    wait_for_first_trial("r");
    const std::string victim(trimmed(read_file(home / "pid1")));
    must_run(dies ? Words{"sh", "-c", "kill -9 " + victim}
                  : Words{"prlimit", "--pid", victim, "--fsize=1000"});
    const Outcome outcome = run.wait();
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, has("rank 1 ") && has(dies ? "signal 9" : "File too large"));
    CHECK(json({"report", "r"})["complete"] == false);
    // mpirun leaves the others only a moment to clean up after a death.
    if (dies) expect_of(2, 0, {"s.toml"});
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(ClusterBench, "one directory that is given twice is not taken for another run's", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Mounted elsewhere({"bindfs", target});
    for (const std::string& other : {target, elsewhere.path()})
        CHECK_THAT(expect_of(2, 2, {"s.toml", "--dir", other}).err, has("two --dir name the same directory"));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(ClusterBench, "a live run keeps others out and its files, and a killed one is cleared",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    // bindfs keeps locks to itself, as a mount on another host may.
    const Mounted elsewhere({"bindfs", target});
    wrapper = R"(sh -c 'echo $$ > pid$0; exec "$@"' $R)";
    Process run(mpirun(2, {"s.toml", "--out", "r", "--set", "rounds=100000"}), home.path());
    wait_for_first_trial("r");
    wrapper = R"(unshare --uts sh -c 'hostname other; exec "$@"' -)";
    directory = elsewhere.path();
    CHECK_THAT(expect_of(2, 2, {"s.toml"}).err, has("another run of fsshare-mpi on "));

    must_run({"sh", "-c", "kill -9 $(cat \"$0\"/pid*)", home.path()});
    run.wait();
    REQUIRE(names_in(target) == Words{".fsshare-clients"});
    wrapper = "";
    directory = target;
    CHECK(warned(json(run_arguments({"--variant", "read=interleaved"})), "clients_folder"));
    write_file(target + "/.fsshare-clients/notes.txt", "mine");
    CHECK_THAT(expect_of(2, 2, {"s.toml"}).err, has("files that are not fsshare's"));
    REQUIRE(std::filesystem::remove(target + "/.fsshare-clients/notes.txt"));
    CHECK(warned(report_of(2, {"s.toml"}), "cleared"));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(ClusterBench, "the shipped scenarios for clients run, one of them on 64 ranks", "[slow]") {
    const Words small{"--set", "file_size=94016", "--set", "rounds=1",
                      "--set", "warmup=0",        "--set", "precision=off"};
    const Json many =
        report_of(64, Words{"cluster/clients", "--table", "read", "--set", "clients=8,all"} + small);
    CHECK(many["tables"][0]["cells"][1]["baseline"]["clients"].size() == 64);
    CHECK(report_of(3, Words{"cluster/shared-file"} +
                           small)["tables"][1]["cells"][1]["variant"]["workload"]["io_size"] == 47008);
    CHECK(report_of(3, Words{"cluster/clients", "--dry-run"})["tables"][0]["cells"].size() == 3);
}

TEST_CASE_METHOD(ClusterBench, "a signal to the launcher leaves the finished trials and no files", "[slow]") {
    Process run(mpirun(3, {"s.toml", "--out", "r", "--set", "rounds=100000"}), home.path());
    wait_for_first_trial("r");
    run.signal(SIGTERM);
    run.wait();
    CHECK_THAT(read_file(home / "r"), has(R"("cause":"stopped by a signal")"));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(ClusterBench, "all clients read past the cache of the disk that they share", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const CachedDisk disk;
    directory = disk.path();
    use_tables(turns_table("read"));
    const Json report = report_of(2, {"s.toml", "--set", "disk_cache=auto", "--out", "r"});
    CHECK(report["disk_cache"]["state"] == "outrun");
    CHECK(disk.share_of_hits_in(home / "r") == 0);
    CHECK(names_in(disk.path()).empty());
}

TEST_CASE_METHOD(ClusterBench, "a rank that makes no progress ends the run, and is named", "[slow]") {
    const std::string rank = GENERATE("0", "2");
    wrapper = "sh -c '[ $OMPI_COMM_WORLD_RANK = " + rank +
              R"( ] && (until grep -qs measures r; do sleep 0.1; done; kill -STOP $$) & exec "$@"' sh)";
    const Outcome outcome =
        expect_of(3, 1, {"s.toml", "--out", "r", "--set", "rounds=100000", "--set", "client_timeout=3s"});
    CHECK_THAT(outcome.err, has("rank " + rank + " on ") && has("no progress for 3 s"));
    CHECK(warned(json({"report", "r"}), "incomplete"));
}

TEST_CASE_METHOD(ClusterBench, "clients that work are not taken for hung", "[slow]") {
    CHECK(report_of(3, {"s.toml", "--set", "rounds=100000", "--set", "time_limit=5s", "--set",
                        "client_timeout=2s"})["complete"] == true);
}

TEST_CASE_METHOD(ClusterBench, "the launcher of another MPI is refused by name", "[slow]") {
    program += "-mpi";
    prefix = {"env", "PMI_RANK=0", "PMI_SIZE=4"};
    CHECK_THAT(expect(2, run_arguments()).err, has("MPICH") && has("PMI_SIZE") && has("built with Open MPI"));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(ClusterBench, "how-many counts clients", "[slow]") {
    const Outcome outcome =
        Process({"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3", program + "-mpi", "how-many",
                 target, "--set", "file_size=4MiB", "--set", "disk_cache=none", "--format", "json"},
                home.path())
            .wait();
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    const Json report = Json::parse(outcome.out);
    CHECK(report["best"].size() == 2);
    CHECK(report["tables"][1]["cells"].back()["parameters"]["clients"] == 3);
    CHECK_THAT(report["findings"][0], has("Read with ") && has(" at a time"));
    CHECK(names_in(target).empty());
}
