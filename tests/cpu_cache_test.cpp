#include <unistd.h>

#include <cmath>
#include <set>

#include "fsshare/experiments/cpu_cache/caches.hpp"
#include "fsshare/experiments/cpu_cache/experiment.hpp"
#include "fsshare/experiments/cpu_cache/memory.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/os/scheduling.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;
using namespace fsshare::cpu_cache;

namespace {

class CacheBench : public Workbench {
public:
    [[nodiscard]] Json run(const std::string& workload, const std::string& variant,
                           const Words& more = {}) const {
        write_file(home / "c.toml",
                   "kind = 'cpu_cache'\nrounds = 2\nwarmup = 0\nworkload = { " + workload +
                       " }\n[[table]]\nname = 't'\nmeasure = 'time'\nbaseline = {}\nvariant = { " + variant +
                       " }");
        return json(Words{"run", "c.toml"} + more);
    }
};

constexpr const char* frames_reason = "seeing frames needs root";

bool sees_frames() {
    return !obstacle_to(Placement::coloured, 4_KiB, 2);
}

bool has_two_cores() {
    std::set<std::string> cores;
    for (const auto cpu : reachable_cpus()) {
        cores.insert(read_file("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                               "/topology/thread_siblings_list"));
    }
    return cores.size() > 1;
}

/// Whether an arm asks for what a build or a machine may lack.
bool may_be_unsupported(const Json& workload) {
    // The last cache can be larger than the most code that trashing makes.
    return workload["task"] == "fftw" || workload["pages"] != "default" || workload["neighbours"] > 0 ||
           (workload["trash"] == "code" && workload["trash_size"] > (128_MiB).count);
}

/// Of a cell of two rounds.
void check_figures(const Json& cell) {
    const auto baseline = cell["baseline"]["values"].get<std::vector<double>>();
    const auto variant = cell["variant"]["values"].get<std::vector<double>>();
    REQUIRE((baseline.size() == 2 && variant.size() == 2));
    CHECK(std::min({baseline[0], baseline[1], variant[0], variant[1]}) > 0);
    CHECK(cell["ratio"].get<double>() ==
          Approx(std::sqrt(variant[0] / baseline[0] * variant[1] / baseline[1])));
    CHECK((cell["low"].get<double>() <= cell["ratio"] && cell["ratio"] <= cell["high"].get<double>()));
    CHECK(cell["control"] == (cell["baseline"]["workload"] == cell["variant"]["workload"]));
    CHECK(cell["variant"]["bytes_per_second"].is_null());
}

}  // namespace

TEST_CASE_METHOD(CacheBench,
                 "every task runs with every kind of trash, and no page is writable and executable") {
    trace({"-e", "trace=mmap,mprotect"});
    const Json report =
        run("task = ['chase', 'jumps', 'fft', 'lzw', 'syscall', 'empty'], working_set = '16k', trash_size = "
            "'64k'",
            "trash = ['data', 'code', 'file']", {"--out", "r"});
    REQUIRE(report["tables"][0]["cells"].size() == 18);
    for (const Json& cell : report["tables"][0]["cells"]) CHECK(cell["ratio"] > 0);
    CHECK(report["mount"].is_null());
    CHECK_THAT(read_file(home / "trace"), has("PROT_READ|PROT_EXEC) = 0") && !has("PROT_WRITE|PROT_EXEC"));
    prefix.clear();
    CHECK_THAT(expect(0, {"report", "r"}).out, has(" ns") && !has("MiB/s") && !has("frag/file"));
    CHECK_THAT(expect(0, {"compare", "r", "r", "--format", "html"}).out, has("The time of every round"));
    CHECK_THAT(expect(2, {"export-fio", "c.toml", "--out", "jobs"}).err, has("files"));
}

TEST_CASE_METHOD(CacheBench, "neighbours run on other cores, as far as there are any", "[threads]") {
    SKIP_UNLESS(reachable_cpus().size() > 1, "there is one CPU")
    const Json cells = run("working_set = '16k', trash_size = '64k'", "neighbours = [1, 1000]",
                           {"--set", "cpu=" + std::to_string(allowed_cpus().front())})["tables"][0]["cells"];
    // Two CPUs may be one core.
    CHECK((cells[0]["ratio"] > 0 || cells[0]["reason"].get<std::string>().ends_with("0 other cores")));
    CHECK_THAT(cells[1]["reason"].get<std::string>(), has("a core of its own"));
}

TEST_CASE_METHOD(CacheBench, "what cannot be is unsupported, with the reason") {
    write_file(home / "text", "some text, some text");
    const auto [workload, variant, reason] = GENERATE(table<std::string, std::string, std::string>({
        {"", "stride = [64, 12]", "multiple of 8"},
        {"task = 'lzw'", "input = ['text', 'missing']", "missing"},
        {"task = 'lzw', trash_size = '4k'", "trash = 'data', trash_every = [32, 33]", "raise working_set"},
        {"trash_size = '4k'", "trash = 'code', trash_size = ['4k', '1g']", "at most 128 MiB"},
        {"", "pages = ['default', 'coloured']", "run as root"},
    }));
    drop_privileges();
    const Json cells = run(workload, variant)["tables"][0]["cells"];
    CHECK(cells[0]["verdict"] != "unsupported");
    CHECK_THAT(cells[1]["reason"].get<std::string>(), has(reason));
}

TEST_CASE_METHOD(CacheBench, "an execution is appended only for the same input") {
    write_file(home / "text", "some text, some text");
    const Words append{"--out", "r", "--append"};
    CHECK(warned(run("task = 'lzw', input = 'text'", "", append), "input"));
    expect(0, Words{"run", "c.toml"} + append);
    write_file(home / "text", "some text, some test");
    CHECK_THAT(expect(2, Words{"run", "c.toml"} + append).err, has("input file has changed"));
}

TEST_CASE_METHOD(Workbench, "every shipped processor scenario gives a figure for each cell", "[slow]") {
    SKIP_UNLESS(data_cache(2), "sysfs shows no caches")
    int scenarios = 0;
    for (const ShippedScenario& shipped : shipped_scenarios()) {
        const std::string name(shipped.name);
        if (!name.starts_with("cpu/")) continue;
        // With one core, it has no cell that can run.
        if (name == "cpu/shared-cache" && !has_two_cores()) continue;
        ++scenarios;
        const Json report = json({"run", name, "--set", "rounds=2", "--set", "warmup=0", "--set",
                                  "executions=1", "--set", "trash_size=64k"});
        CAPTURE(name);
        CHECK(report["complete"] == true);
        int measured = 0;
        for (const Json& table : report["tables"]) {
            for (const Json& cell : table["cells"]) {
                INFO(table["name"] << " " << cell["parameters"] << " " << cell["reason"]);
                if (cell["verdict"] == "unsupported") {
                    CHECK(may_be_unsupported(cell["variant"]["workload"]));
                    continue;
                }
                check_figures(cell);
                ++measured;
            }
        }
        CHECK(measured > 0);
    }
    CHECK(scenarios > 0);
}

TEST_CASE("sizes can be named after this machine's caches") {
    SKIP_UNLESS(data_cache(2), "sysfs shows no caches")
    const Bytes second = data_cache(2)->size;
    CHECK(size_from_caches("l2") == second);
    CHECK(size_from_caches("3 * L2 / 4") == second * 3 / 4);
    CHECK(size_from_caches("LL") >= second);
    CHECK_FALSE(size_from_caches("0*L2"));
    CHECK_FALSE(size_from_caches("32KiB"));
}

TEST_CASE("picked frames have the colours of their addresses, or take turns across buffers", "[alone]") {
    SKIP_UNLESS(sees_frames(), frames_reason)
    const Memory coloured(page_size() * 100, Placement::coloured, 12);
    std::uint64_t page = reinterpret_cast<std::uintptr_t>(coloured.bytes().data()) / page_size().count;
    const auto frames = frames_of(coloured.bytes());
    for (const std::uint64_t frame : *frames) REQUIRE(frame % 12 == page++ % 12);

    const Memory first(page_size() * 5, Placement::bin_hopping, 16);
    const Memory second(page_size() * 5, Placement::bin_hopping, 16);
    CHECK(frames_of(second.bytes())->front() % 16 == (frames_of(first.bytes())->back() + 1) % 16);
    CHECK(second.is_placed_as_asked());
}

TEST_CASE_METHOD(Workbench, "pages shows a buffer against a cache, and huge pages are confirmed", "[alone]") {
    SKIP_UNLESS(sees_frames() && data_cache(2), frames_reason)
    const Json coloured = json({"pages", "2*L2", "--pages", "coloured"});
    CHECK(coloured["conflicts"]["found"] == coloured["conflicts"]["minimum"]);
    CHECK(coloured["histogram"] ==
          Json::array({{{"pages", 2 * data_cache(2)->ways}, {"colours", coloured["cache"]["colours"]}}}));
    CHECK(coloured["predicted_miss_rate"] == 0.5);
    CHECK(coloured["stack_distances"]["physical"].back().get<double>() == Approx(0.5).margin(0.01));
    if (!obstacle_to(Placement::huge, 1_MiB, 1)) {
        const Json huge = json({"pages", "1MiB", "--pages", "huge"});
        CHECK((huge["contiguity"] == 1 || warned(huge, "not_placed")));
    }
    const Json usual = json({"pages", "L2", "--penalty"});
    CHECK(usual["penalty"]["placements"].size() >= 6);
    CHECK(usual["penalty"]["placements"][0]["conflicts"] == 0);
    CHECK_THAT(expect(0, {"pages", "64k", "--level", "1"}).out, has("least possible"));
    CHECK_THAT(expect(2, {"pages", "1m", "--level", "9"}).err, has("no level 9"));
    drop_privileges();
    CHECK_THAT(expect(2, {"pages", "1m"}).err, has("run as root"));
}

TEST_CASE_METHOD(CacheBench, "a counter is counted or unavailable, and never zero for want of it") {
    const bool counts = !CounterGroup({"task-clock"}, Counted::this_thread).obstacle(0);
    const bool has_cycles = !CounterGroup({"cycles"}, Counted::this_thread).obstacle(0);
    const Words set{"--set", "counters=cycles,task-clock"};
    for (const Json& report :
         {run("", "trash = 'data'", set), json(run_arguments(set + Words{"--set", "engine=io_uring"}))}) {
        const Json& counters = report["tables"][0]["cells"][0]["variant"]["counters"];
        CHECK((counts ? counters.at("task-clock") > 0 : counters.at("task-clock").is_null()));
        CHECK(counters.at("cycles") != 0);
        CHECK(warned(report, "counter_unavailable") != (has_cycles && counts));
    }
    CHECK_THAT(expect(2, run_arguments({"--set", "counters=cycle"})).err, has("did you mean \"cycles\""));
}

TEST_CASE("a curve's steps are named") {
    const Result result = result_with({1, 1, 3, 3.1, 3.2, 6, 12, 12}, {"file_size=1m,2m,3m,4m,5m,6m,7m,8m"});
    Result curve = result;
    for (Cell& cell : curve.header.scenario.tables[0].cells) {
        cell.baseline = result.header.scenario.tables[0].cells[0].baseline;
    }
    CHECK_THAT(analyse(curve).findings.at(0),
               has("steps up 3.00× from 2 MiB to 3 MiB and 3.75× from 5 MiB to 7 MiB"));
    CHECK_THAT(analyse(result).findings.at(0), !has("steps up"));
}
