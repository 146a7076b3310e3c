#include <set>
#include <sstream>

#include "fsshare/scenario/shipped.hpp"
#include "support/traces.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE_METHOD(Workbench, "a sequential job makes fio issue the same calls in the same order") {
    const std::string order = GENERATE("separate", "interleaved");
    const std::string sizes =
        GENERATE("file_size=256k block_size=64k", "file_size=160k block_size=64k",
                 "file_size=32k block_size=4k", "file_size=256k block_size=64k sync=fdatasync");
    CAPTURE(order, sizes);
    // Alike arms, so that fsshare writes once and then reads twice.
    use_tables("[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = {}\nvariant = {}");
    Words keys{"--set", "files=3", "--set", "rounds=1", "--set", "write=" + order, "--set", "read=" + order};
    for (const std::string_view size : split(sizes, ' ')) keys = keys + Words{"--set", std::string(size)};
    const Json jobs = json(Words{"export-fio", "s.toml", "--out", "jobs"} + keys)["jobs"];
    REQUIRE(jobs.size() == 1);

    trace({"-e", "trace=pread64,pwrite64"});
    expect(0, run_arguments(keys));
    const std::string writes = calls_in(home / "trace", "pwrite64", true);
    const std::string reads = calls_in(home / "trace", "pread64", true);
    REQUIRE(Process(prefix + Words{"fio", home / jobs[0]["path"]}, target).wait().status == 0);
    const std::string fio_reads = calls_in(home / "trace", "pread64", true);
    CHECK_THAT(writes, has("c0+"));
    CHECK(calls_in(home / "trace", "pwrite64", true) == writes);
    CHECK(fio_reads + fio_reads == reads);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "the jobs of every shipped scenario run, and move all their bytes") {
    for (const ShippedScenario& shipped : shipped_scenarios()) {
        const std::string name(shipped.name);
        if (name.starts_with("cpu/") || name == "thesis/transcode" || name == "sustained") continue;
        const Json jobs = json({"export-fio", name, "--out", file_name_part(name), "--set", "files=2",
                                "--set", "file_size=1m", "--set",
                                name.starts_with("cluster/") ? "block_size=32k" : "seed=1"})["jobs"];
        // Starting fio is slow, so only the last job runs, and the others are parsed.
        Words parse{"fio", "--parse-only"};
        for (const Json& job : jobs) parse.push_back(home / job["path"]);
        CAPTURE(name);
        CHECK(Process(parse, target).wait().status == 0);
        const Outcome outcome = Process({"fio", "--output-format=json", parse.back()}, target).wait();
        INFO(outcome.out << outcome.err);
        const Json groups = Json::parse(outcome.out)["jobs"];
        const auto writing =
            std::ranges::find_if(groups, [](const Json& group) { return group["jobname"] == "write"; });
        REQUIRE(writing != groups.end());
        CHECK((*writing)["write"]["io_bytes"] == (2_MiB).count);
        for (const Json& group : groups) {
            if (group["jobname"] == "read") CHECK(group["read"]["io_bytes"] == (2_MiB).count);
        }
        CHECK(names_in(target).empty());
    }
}

TEST_CASE_METHOD(Workbench, "fio releases the company before the phase that ends it") {
    const std::string measure = GENERATE("read", "write");
    use_tables("[[table]]\nname = 't'\nmeasure = '" + measure + "'\nbaseline = {}\nvariant = {}");
    const Json jobs = json({"export-fio", "s.toml", "--out", "jobs", "--set", "background_writers=2", "--set",
                            "background_readers=2"})["jobs"];
    const Outcome outcome = Process({"fio", "--output-format=json", home / jobs[0]["path"]}, target).wait();
    const Json groups = Json::parse(outcome.out)["jobs"];
    Words names;
    for (const Json& group : groups) names.push_back(group["jobname"]);
    CHECK(names == (measure == "read" ? Words{"write"} : Words{}) +
                       Words{"background-writers", "background-readers", measure});
    CHECK(groups.back()[measure]["io_bytes"] > 0);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench, "in a job with company, parallel writers all finish their files") {
    use_tables("[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = {}\nvariant = {}");
    const Json jobs = json({"export-fio", "s.toml", "--out", "jobs", "--set", "background_writers=1", "--set",
                            "write=parallel", "--set", "files=8", "--set", "file_size=8m"})["jobs"];
    const Outcome outcome = Process({"fio", "--output-format=json", home / jobs[0]["path"]}, target).wait();
    const Json groups = Json::parse(outcome.out)["jobs"];
    std::uint64_t written = 0;
    for (const Json& group : groups) {
        if (group["jobname"] == "write") written += group["write"]["io_bytes"].get<std::uint64_t>();
    }
    CHECK(written == (64_MiB).count);
    CHECK(groups.back()["read"]["io_bytes"] == (64_MiB).count);
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench,
                 "a job's advice on a directory for each file works for parallel writers with company") {
    use_tables("[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = {}\nvariant = {}");
    const Json jobs = json({"export-fio", "s.toml", "--out", "jobs", "--set", "background_writers=1", "--set",
                            "write=parallel", "--set", "files=2", "--set", "file_size=1m", "--set",
                            "directories=per_file"})["jobs"];
    const std::string job = home / jobs[0]["path"];
    must_run({"sed", "-i", "s|^filename_format=.*|&/data|", job});
    const Outcome outcome = Process({"fio", "--output-format=json", job}, target).wait();
    REQUIRE(outcome.status == 0);
    CHECK(Json::parse(outcome.out)["jobs"].back()["read"]["io_bytes"] == (2_MiB).count);
}

TEST_CASE_METHOD(Workbench, "a job that fio cannot copy exactly still writes all that it reads") {
    use_tables("[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = {}\nvariant = {}");
    const Words keys =
        GENERATE(Words{"write_access=shuffled", "block_size=128k"},
                 Words{"file_size=1003520", "read_block=4k"}, Words{"directories=per_file", "read=parallel"});
    const Json jobs =
        json({"export-fio", "s.toml", "--out", "jobs", "--set", keys[0], "--set", keys[1]})["jobs"];
    trace({"-e", "trace=pwrite64"});
    REQUIRE(Process(prefix + Words{"fio", home / jobs[0]["path"]}, target).wait().status == 0);
    const std::string calls = calls_in(home / "trace", "pwrite64");
    const std::vector<std::string_view> written = split(calls, ' ');
    CHECK(std::set(written.begin(), written.end()).size() == written.size());
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(Workbench,
                 "a job says what fio cannot express, keeps names as comments, and replaces nothing") {
    use_tables(
        "[[table]]\nname = \"../t\\nexec_prerun=false\"\nmeasure = 'read'\nbaseline = {}\n"
        "variant = { prefetch = '1m', preallocate = '64k', extent_hint = '1m', file_size = 1000001 }");
    const Words call{"export-fio", "s.toml", "--out", "jobs"};
    expect(0, call);
    const Words names = names_in(home / "jobs");
    REQUIRE(names.size() == 2);
    CHECK_THAT(read_file(home / "jobs/" + names[1]), has("no prefetch window") && has("in steps of 64 KiB") &&
                                                         has("extsize 1048576") && has("short call") &&
                                                         !has("\nexec_prerun"));
    CHECK_THAT(expect(2, call).err, has("exists"));
    CHECK_THAT(expect(2, call + Words{"--set", "depth=2"}).err, has("no trial is possible"));
}

TEST_CASE_METHOD(Workbench, "a warm read is warm in fio too, whatever the writing left in the cache") {
    use_tables("[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = {}\nvariant = {}");
    const std::string other = GENERATE("read=interleaved", "read=parallel", "file_size=1003520");
    const Json jobs = json({"export-fio", "s.toml", "--out", "jobs", "--set", "direct=write", "--set",
                            "cache=warm", "--set", other})["jobs"];
    const std::string job = read_file(home / jobs[0]["path"]);
    CHECK_THAT(job, has("[warm-up]\n; Differs:"));

    // fio runs this between the warm-up and the timed read, once for each thread.
    write_file(home / "look", "fincore --bytes --noheadings --output RES,SIZE fsshare-fio-* >" +
                                  home / "cached.$$" + " && mv -n " + home / "cached.$$ " + home / "cached");
    write_file(home / "watched.fio", job + "exec_prerun=sh " + home / "look\n");
    REQUIRE(Process({"fio", home / "watched.fio"}, target).wait().status == 0);
    std::istringstream cached(read_file(home / "cached"));
    int files = 0;
    for (std::uint64_t resident = 0, size = 0; cached >> resident >> size; ++files) {
        // The kernel may take back a page at any time.
        CHECK(resident >= size * 9 / 10);
    }
    CHECK(files == 2);
}

TEST_CASE_METHOD(Workbench, "a job keeps a scenario's CPUs, and says that it does not keep its priority") {
    const Json jobs = json(
        {"export-fio", "s.toml", "--out", "jobs", "--set", "cpu=0", "--set", "priority=realtime"})["jobs"];
    CHECK_THAT(read_file(home / jobs[0]["path"]),
               has("\ncpus_allowed=0\n") && has("Differs: fio runs at normal priority") && !has("[warm-up]"));
    CHECK(Process({"fio", "--parse-only", home / jobs[0]["path"]}, target).wait().status == 0);
}
