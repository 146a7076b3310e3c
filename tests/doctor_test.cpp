#include "fsshare/doctor/doctor.hpp"

#include <filesystem>

#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Json check_named(const Json& document, const std::string& id) {
    for (const Json& check : document["checks"]) {
        if (check["id"] == id) return check;
    }
    return {};
}

const std::string cpu_folder = "/sys/devices/system/cpu/";

}  // namespace

TEST_CASE("what the doctor cannot see is unknown") {
    const TempDir nothing;
    for (const Check& check : check_machine(nothing.path())) {
        INFO(check.id);
        CHECK(check.status == Check::Status::unknown);
    }
}

TEST_CASE("each check of the machine tells a quiet setting from a disturbing one") {
    const auto [id, file, quiet, disturbing,
                advice] = GENERATE(table<std::string, std::string, std::string, std::string, std::string>({
        {"governor", cpu_folder + "cpu1/cpufreq/scaling_governor", "performance", "powersave", "cpupower"},
        {"turbo", cpu_folder + "intel_pstate/no_turbo", "1", "0",
         "echo 1 > " + cpu_folder + "intel_pstate/no_turbo"},
        {"turbo", cpu_folder + "cpufreq/boost", "0", "1", "echo 0 > " + cpu_folder + "cpufreq/boost"},
        {"smt", cpu_folder + "smt/active", "0", "1", "smt/control"},
        {"isolated_cores", cpu_folder + "isolated", "2-3", "", "isolcpus=3"},
        {"tickless_cores", cpu_folder + "nohz_full", "3", "(null)", "nohz_full=3 rcu_nocbs=3"},
        {"irq_affinity", "/proc/irq/9/smp_affinity_list", "0", "0-3", "smp_affinity_list"},
        {"watchdog", "/proc/sys/kernel/watchdog", "0", "1", "kernel.watchdog=0"},
        {"page_table_isolation", cpu_folder + "vulnerabilities/meltdown", "Not affected", "Mitigation: PTI",
         "pti=off"},
        {"huge_pages", "/sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never",
         "[always] madvise never", "echo madvise"},
        {"swap", "/proc/meminfo", "SwapTotal: 0 kB", "SwapTotal: 1024 kB", "swapoff"},
        {"clock_source", "/sys/devices/system/clocksource/clocksource0/current_clocksource", "tsc", "hpet",
         "tsc"},
        {"load", "/proc/loadavg", "0.50 0.40 0.30 1/99 7", "6.10 1.00 0.30 7/99 7", "top"},
        {"virtualisation", "/proc/cpuinfo", "flags\t: fpu pcid", "flags\t: fpu hypervisor", "executions"},
    }));
    const TempDir root;
    const auto put = [&root](const std::string& path, const std::string& content) {
        std::filesystem::create_directories(std::filesystem::path(root.path() + path).parent_path());
        write_file(root.path() + path, content + "\n");
    };
    put(cpu_folder + "online", "0-3");
    for (const bool disturbs : {false, true}) {
        put(file, disturbs ? disturbing : quiet);
        const std::vector<Check> checks = check_machine(root.path());
        const Check& check = *std::ranges::find(checks, id, &Check::id);
        INFO(id);
        CHECK(check.status == (disturbs ? Check::Status::warn : Check::Status::ok));
        CHECK_THAT(check.advice, has(disturbs ? advice : ""));
    }
}

TEST_CASE_METHOD(Workbench, "the doctor finds what is wrong with a disk, and leaves it as it was") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk good({});
    const Disk bad({.mount = "sync,discard", .direct_io = false});
    const auto changed_at = std::filesystem::last_write_time(good.path());
    const Json healthy = json({"doctor", good.path()});
    const Json ill = json({"doctor", bad.path()});
    for (const char* id : {"loop_device", "mount_options", "discard"}) {
        CHECK(check_named(healthy, id)["status"] == "ok");
        CHECK(check_named(ill, id)["status"] == "warn");
    }
    CHECK_THAT(check_named(ill, "loop_device")["advice"].get<std::string>(),
               has("losetup --direct-io=on " + bad.device()));
    for (const char* id : {"direct_io", "fiemap", "free_space"}) {
        CHECK(check_named(healthy, id)["status"] == "ok");
    }
    CHECK(std::filesystem::last_write_time(good.path()) == changed_at);

    target = bad.path();
    CHECK_THAT(expect(0, run_arguments({"--out", "r", "--details"})).out, has("remount,async") && !has("isolcpus"));
    CHECK(check_named(json({"report", "r"}), "discard") == check_named(ill, "discard"));
}

TEST_CASE_METHOD(Workbench, "the doctor needs no privilege, and says that memory is no disk") {
    drop_privileges();
    const Json memory = json({"doctor", "/dev/shm"});
    CHECK(check_named(memory, "backing")["status"] == "warn");
    CHECK(check_named(memory, "scheduler")["status"] == "unknown");
    CHECK(check_named(memory, "drop_caches")["status"] == "warn");
    CHECK(check_named(json({"doctor", "/proc"}), "direct_io")["status"] == "unknown");
    CHECK_THAT(expect(2, {"doctor", "s.toml"}).err, has("Not a directory"));
}
