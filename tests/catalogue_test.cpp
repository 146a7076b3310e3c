#include <filesystem>

#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Runs the program where sysfs lists other caches.
class OtherCaches : public Workbench {
public:
    void show_caches(const Words& sizes) {
        const std::filesystem::path cpu = home.make_directory("cpu0");
        for (std::size_t index = 0; index < sizes.size(); ++index) {
            const std::filesystem::path cache = cpu / "cache" / ("index" + std::to_string(index));
            std::filesystem::create_directories(cache);
            write_file(cache / "level", std::to_string(index + 1));
            write_file(cache / "size", sizes[index]);
        }
        prefix = {"unshare",
                  "--mount",
                  "sh",
                  "-c",
                  R"(mount --bind "$0" /sys/devices/system/cpu/cpu0 && exec "$@")",
                  cpu};
    }
};

}  // namespace

TEST_CASE_METHOD(OtherCaches, "every shipped scenario loads, whichever cache is the last") {
    SKIP_UNLESS(can_mount(), mount_reason)
    show_caches(GENERATE(Words{"32K", "512K"}, Words{"128K", "12288K"}, Words{"32K", "1024K", "32768K"}));
    const Json listing = json({"scenarios"});
    for (const Json& scenario : listing["scenarios"]) {
        INFO(scenario["name"]);
        CHECK(scenario["cells"] > 0);
    }
}

TEST_CASE_METHOD(OtherCaches, "two names for one size make one cell, but one name twice is a mistake") {
    SKIP_UNLESS(can_mount(), mount_reason)
    show_caches({"32K", "512K"});
    const auto run_with = [this](const std::string& sizes) {
        write_file(home / "s.toml",
                   "kind = 'cpu_cache'\nrounds = 1\nwarmup = 0\n[[table]]\nname = 't'\nmeasure = 'time'\n"
                   "baseline = {}\nvariant = { working_set = " +
                       sizes + " }");
        return Words{"run", "s.toml"};
    };
    CHECK(json(run_with("['L2', 'LL', '512KiB']"))["tables"][0]["cells"].size() == 1);
    CHECK_THAT(expect(2, run_with("['L2', 'LL', 'l2']")).err, has("in the list twice"));
}

TEST_CASE_METHOD(OtherCaches, "without caches, scenarios are listed and printed, and a run says what to do") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Json here = json({"scenarios", "cpu/fft"})["scenarios"][0];
    show_caches({});
    Json there = json({"scenarios", "cpu/fft"})["scenarios"][0];
    CHECK(there["cells"].is_null());
    there["cells"] = here["cells"];
    CHECK(there == here);
    CHECK_THAT(expect(0, {"scenarios"}).out, has("cpu/fft") && has("?"));
    CHECK(expect(0, {"scenarios", "cpu/fft"}).out == here["toml"].get<std::string>());
    CHECK_THAT(expect(2, {"run", "cpu/fft"}).err, has("shows no caches") && has("512KiB"));
}
