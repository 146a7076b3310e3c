#include <fcntl.h>
#include <sys/file.h>

#include <csignal>

#include "fsshare/os/file.hpp"
#include "fsshare/os/scheduling.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

std::vector<Json> records_in(const std::string& path, const std::string& record) {
    std::vector<Json> records;
    const std::string content = read_file(path);
    for (const std::string_view line : split(content, '\n')) {
        const Json json = Json::parse(line, nullptr, false);
        if (json.is_object() && json.value("record", "") == record) records.push_back(json);
    }
    return records;
}

std::string child_of(const Process& process) {
    const std::string id = std::to_string(process.id());
    return std::string(trimmed(read_file("/proc/" + id + "/task/" + id + "/children")));
}

const Words endless_executions{"--set", "executions=2", "--set", "rounds=100000", "--out", "r"};

}  // namespace

TEST_CASE_METHOD(Workbench, "each execution is a fresh process with a seed of its own") {
    trace({"-e", "trace=execve"});
    const Json cell = first_cell({"--set", "executions=3", "--out", "r", "--keep"});
    CHECK(std::ranges::count_if(split(read_file(home / "trace"), '\n'), [](std::string_view line) {
              return line.find("execve") != std::string_view::npos && line.ends_with("= 0");
          }) == 4);
    CHECK(cell["rounds"] == Json{2, 2, 2});
    CHECK(cell["variant"]["values"].size() == 6);
    CHECK(cell["variant"]["impact_factor"] > 0);
    const std::vector<Json> executions = records_in(home / "r", "execution");
    CHECK(executions.at(0)["seed"] != executions.at(1)["seed"]);
    CHECK(executions.at(1)["seed"] != executions.at(2)["seed"]);
    CHECK(names_in(target).size() == 1);
    CHECK_THAT(expect(0, {"report", "r", "--details"}).out, has("3 executions") && has("impact factor"));
}

TEST_CASE_METHOD(Workbench, "append adds exactly one execution, and leaves the earlier lines as they were") {
    const Words append{"--set", "executions=3", "--set", "seed=7", "--out", "r", "--append"};
    CHECK(json(run_arguments(append))["complete"] == true);
    const std::string first = read_file(home / "r");
    CHECK(first_cell(append + Words{"--set", "rounds=3"})["rounds"] == Json{2, 3});
    CHECK(read_file(home / "r").starts_with(first));
    CHECK(records_in(home / "r", "execution").at(1)["seed"] != 7);
}

TEST_CASE_METHOD(Workbench, "append refuses whatever would mix two measurements") {
    expect(0, run_arguments({"--out", "r"}));
    const std::string before = read_file(home / "r");
    const auto refused = [&](const Words& more) {
        return expect(2, run_arguments(more + Words{"--append"})).err;
    };
    CHECK_THAT(refused({"--out", "r", "--set", "files=3"}), has("files is 3, not 2"));
    CHECK_THAT(refused({"--out", "r", "--set", "files=2,3"}), has("number of cells"));
    CHECK_THAT(refused({"--out", "r", "--label", "other"}), has("its label is"));
    CHECK_THAT(refused({}), has("needs --out"));
    CHECK_THAT(refused({"--out", "s.toml"}), has("not valid JSON"));
    CHECK_THAT(refused({"--out", "/dev/null"}), has("not a regular file"));
    {
        const File held = File::open(home / "r", O_RDONLY);
        REQUIRE(::flock(held.descriptor(), LOCK_EX) == 0);
        CHECK_THAT(refused({"--out", "r"}), has("another run is writing"));
    }
    target = home.make_directory("elsewhere");
    CHECK_THAT(refused({"--out", "r"}), has("the directory is"));
    CHECK(read_file(home / "r") == before);
}

TEST_CASE_METHOD(Workbench, "an execution can be appended after a torn line") {
    expect(0, run_arguments({"--out", "r"}));
    const std::string whole = read_file(home / "r");
    write_file(home / "r", whole.substr(0, whole.size() - 9));
    const Json report = json(run_arguments({"--out", "r", "--append"}));
    CHECK(report["tables"][0]["cells"][0]["rounds"] == Json{2, 2});
    CHECK(warned(report, "torn"));
    CHECK(json({"report", "r"}) == report);
}

TEST_CASE_METHOD(Workbench, "no worker outlives its run") {
    Process run(command(run_arguments(endless_executions)), home.path());
    wait_for_trials("r", 2);
    const std::string worker = child_of(run);
    const int signal = GENERATE(SIGTERM, SIGKILL);
    run.signal(signal);
    CHECK(run.wait().status == -signal);
    wait_for([&] { return !real_path("/proc/" + worker + "/fd/1"); });
    CHECK(names_in(target).empty());
    CHECK(json({"report", "r"})["complete"] == false);
}

TEST_CASE_METHOD(Workbench, "the death of a worker is a clear error") {
    Process run(command(run_arguments(endless_executions)), home.path());
    wait_for_trials("r", 2);
    ::kill(std::stoi(child_of(run)), SIGKILL);
    const Outcome outcome = run.wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has("execution 1 was ended by signal 9") && has("stored"));
}

TEST_CASE_METHOD(Workbench, "a trial stores what the process used, and a pinned one never migrates") {
    const std::string cpu = std::to_string(allowed_cpus().back());
    const Json report = json(run_arguments(
        {"--set", "cpu=" + cpu, "--set", GENERATE("executions=1", "executions=2"), "--out", "r"}));
    CHECK(report["scenario"]["cpu"] == Json{std::stoi(cpu)});
    for (const Json& trial : records_in(home / "r", "trial")) {
        const Json& readings = trial["measures"]["read"]["readings"];
        CHECK(readings["user_seconds"].get<double>() + readings["system_seconds"].get<double>() >= 0);
        for (const char* name :
             {"voluntary_context_switches", "involuntary_context_switches", "minor_faults", "major_faults"}) {
            CHECK(readings.at(name) >= 0);
        }
        CHECK((readings.at("migrations") == 0 || readings.at("migrations").is_null()));
    }
}

TEST_CASE_METHOD(Workbench, "run keys that cannot be met are refused before anything starts") {
    const auto refused = [&](const std::string& set) {
        return expect(2, run_arguments({"--set", set, "--out", "r"})).err;
    };
    CHECK_THAT(refused("cpu=0,8000"), has("cannot run on 0,8000") && has("choose from"));
    CHECK_THAT(refused("cpu=3-1"), has("backwards"));
    CHECK_THAT(refused("precision=3%"), has("needs a time_limit"));
    CHECK_THAT(refused("time_limit=30"), has("with its unit"));
    CHECK_THAT(refused("time_limit=0s"), has("above zero"));
    drop_privileges();
    prefix = Words{"prlimit", "--rtprio=0"} + prefix;
    CHECK_THAT(refused("priority=realtime"), has("realtime is not allowed") && has("ulimit -r"));

    CHECK(std::ranges::count(names_in(home.path()), "r") == 0);
}
