// Top-down counters and cgroup version 2, on trees that stand for the kernel's.

#include <filesystem>

#include "fsshare/base/error.hpp"
#include "fsshare/host/bandwidth_limit.hpp"
#include "fsshare/os/topdown.hpp"
#include "fsshare/runner/counter_readings.hpp"
#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

void write_tree(const std::string& root, const std::vector<std::pair<std::string, std::string>>& files) {
    for (const auto& [name, text] : files) {
        const std::filesystem::path path = std::filesystem::path(root) / name;
        std::filesystem::create_directories(path.parent_path());
        write_file(path, text + "\n");
    }
}

/// What Linux lists for Ice Lake.
const std::vector<std::pair<std::string, std::string>> ice_lake{
    {"type", "4"},
    {"format/event", "config:0-7"},
    {"format/umask", "config:8-15"},
    {"events/slots", "event=0x00,umask=0x4"},
    {"events/topdown-retiring", "event=0x00,umask=0x80"},
    {"events/topdown-bad-spec", "event=0x00,umask=0x81"},
    {"events/topdown-fe-bound", "event=0x00,umask=0x82"},
    {"events/topdown-be-bound", "event=0x00,umask=0x83"}};

}  // namespace

TEST_CASE("top-down events are encoded as sysfs says") {
    const TempDir sources;
    CHECK(!find_topdown_events(sources.path()));
    const std::string source = sources / GENERATE("cpu", "cpu_core");
    write_tree(source, ice_lake);
    const TopdownEvents events = find_topdown_events(sources.path()).value_or(TopdownEvents{});
    CHECK(events.type == 4);
    CHECK(events.slots == 0x400U);
    CHECK(events.parts == std::array<std::uint64_t, 4>{0x8000, 0x8100, 0x8200, 0x8300});

    write_tree(source, {{"format/event", "config:0-7,32-35"},
                        {"format/edge", "config:18"},
                        {"events/slots", "event=0x1a0,edge"}});
    CHECK(find_topdown_events(sources.path()).value_or(TopdownEvents{}).slots == 0x1000400a0U);
    std::filesystem::remove(source + "/events/topdown-be-bound");
    CHECK(!find_topdown_events(sources.path()));
}

TEST_CASE("a top-down share is its count over the sum of the four") {
    Fields readings;
    add_counts(readings, {"cycles", "topdown"},
               {10, 90'526'054'952, 11'881'544'712, 39'039'361'198, 3'206'197'698}, 5);
    CHECK(readings.number("counter:cycles") == 2.0);
    for (const auto& [name, share] : {std::pair{"retiring", 0.626},
                                      {"bad_speculation", 0.082},
                                      {"frontend_bound", 0.27},
                                      {"backend_bound", 0.022}})
        CHECK(readings.number(std::string("counter:") + name).value_or(0) == Approx(share).margin(0.0005));
    add_counts(readings, {"topdown"}, {1, 2, std::nullopt, 3});
    CHECK(!readings.number("counter:retiring"));
}

TEST_CASE_METHOD(Workbench, "top-down shares reach the report of every kind, or are null") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string sources = home.make_directory("sources");
    prefix = {
        "unshare", "--mount", "sh", "-c", R"(mount --bind "$0" /sys/bus/event_source/devices && exec "$@")",
        sources};
    write_file(home / "cpu.toml",
               "kind = 'cpu_cache'\n[[table]]\nname = 't'\nmeasure = 'time'\nbaseline = {}\nvariant = {}\n");
    const Words run = GENERATE(Words{"run", "s.toml"}, Words{"run", "cpu.toml"},
                               Words{"together", "true", "true", "--set", "precision=off"}) +
                      Words{"--set", "counters=topdown", "--set", "rounds=1", "--set", "warmup=0"};
    const Json without = json(run);
    CHECK(warned(without, "counter_unavailable"));
    CHECK(without["tables"][0]["cells"][0]["variant"]["counters"].at("backend_bound").is_null());

    // The kernel's software source stands in: its events 1 and 9 are the task's clock, and one that never
    // counts.
    write_tree(sources + "/cpu", {{"type", "1"},
                                  {"format/event", "config:0-63"},
                                  {"events/slots", "event=9"},
                                  {"events/topdown-retiring", "event=1"},
                                  {"events/topdown-bad-spec", "event=9"},
                                  {"events/topdown-fe-bound", "event=9"},
                                  {"events/topdown-be-bound", "event=9"}});
    const Json counters = json(run)["tables"][0]["cells"][0]["variant"]["counters"];
    // A processor task may be shorter than the counters' own cost, which is subtracted.
    if (run[1] != "cpu.toml") {
        CHECK(counters == Json{{"retiring", 1.0},
                               {"bad_speculation", 0.0},
                               {"frontend_bound", 0.0},
                               {"backend_bound", 0.0}});
    }
    CHECK(counters.size() == 4);
}

TEST_CASE("a bandwidth limit takes cgroup version 2 where io is switched on, and else version 1") {
    const TempDir root;
    const std::vector<Mount> unified{
        {.point = root.path(), .source = "", .type = "cgroup2", .options = "rw"}};
    const std::vector<Mount> legacy{
        {.point = "/cpu", .source = "", .type = "cgroup", .options = "rw,cpu"},
        {.point = "/blkio", .source = "", .type = "cgroup", .options = "rw,blkio"}};
    write_tree(root.path(), {{"cgroup.controllers", "hugetlb"}, {"cgroup.subtree_control", ""}});
    CHECK(find_io_controller(unified, legacy).root == "/blkio");
    CHECK_THROWS_WITH(find_io_controller(unified, {}), has("neither"));
    write_tree(root.path(), {{"cgroup.controllers", "cpu io memory"}});
    CHECK_THROWS_WITH(find_io_controller(unified, {}), has("echo +io"));
    write_tree(root.path(), {{"cgroup.subtree_control", "io memory"}});
    const auto settings = find_io_controller(unified, {}).settings("8:0", 1_MiB);
    CHECK(settings ==
          std::vector<std::pair<std::string, std::string>>{{"io.max", "8:0 rbps=1048576 wbps=1048576"}});
}
