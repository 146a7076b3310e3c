// A low limit on open files never costs a reading.

#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const Words seven_counters{
    "--set",
    "counters=task_clock,cpu_clock,page_faults,minor_faults,major_faults,context_switches,cpu_migrations"};
const Words sixty_files{"--set", "files=60", "--set", "file_size=16KiB"};

bool has_cold_proof(const Json& report) {
    return report["tables"][0]["cells"][0]["variant"]["cache"]["storage_bytes"] > 0;
}

}  // namespace

TEST_CASE_METHOD(Workbench, "counters leave descriptors for the cold proof, also in workers") {
    prefix = {"prlimit", "--nofile=32:4096"};
    CHECK(has_cold_proof(json(run_arguments(seven_counters + sixty_files +
                                            Words{"--set", GENERATE("executions=1", "executions=2")}))));
}

TEST_CASE_METHOD(Workbench, "the lowest hard limit that a run accepts is enough for its proof") {
    const Words arguments = run_arguments(seven_counters + sixty_files);
    prefix = {"prlimit", "--nofile=64"};
    const std::string refusal = expect(2, arguments).err;
    REQUIRE_THAT(refusal, has("60 files and 7 counters needs "));
    prefix = {"prlimit", "--nofile=" + std::to_string(std::stoi(refusal.substr(refusal.find("needs ") + 6)))};
    CHECK(has_cold_proof(json(arguments)));
}

TEST_CASE_METHOD(Workbench, "more directories than the soft limit on open files are all measured") {
    Words more{"--set", "file_size=16KiB", "--set", "rounds=1"};
    for (int index = 0; index < 16; ++index) {
        more = more + Words{"--dir", home.make_directory(std::to_string(index))};
    }
    prefix = {"prlimit", "--nofile=16:4096"};
    const Json comparison = json(run_arguments(more));
    CHECK_THAT(comparison.dump(), !has("cold_unproven"));
}

TEST_CASE_METHOD(Workbench, "a processor scenario gets descriptors for its counters, or is refused") {
    write_file(home / "c.toml",
               "kind = 'cpu_cache'\nrounds = 2\nwarmup = 0\n[[table]]\nname = 't'\nmeasure = 'time'\n"
               "baseline = {}\nvariant = { trash = 'data' }");
    const Words arguments = Words{"run", "c.toml"} + seven_counters;
    const auto unknown_counters = [&] {
        const Json counters = json(arguments)["tables"][0]["cells"][0]["variant"]["counters"];
        return std::count(counters.begin(), counters.end(), Json());
    };
    const auto unknown_anyway = unknown_counters();
    prefix = {"prlimit", "--nofile=10:4096"};
    CHECK(unknown_counters() == unknown_anyway);
    prefix = {"prlimit", "--nofile=12"};
    CHECK_THAT(expect(2, arguments).err, has("7 counters"));
}

TEST_CASE_METHOD(Workbench, "a reading that finds no descriptor ends the run instead of going missing") {
    trace({"-P", "/proc/self/io", "-e", "trace=openat", "-e", "inject=openat:error=EMFILE"});
    CHECK_THAT(expect(1, run_arguments()).err, has("Too many open files"));
}
