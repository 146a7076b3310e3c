#include "fsshare/doctor/doctor.hpp"

#include <sys/mount.h>

#include <filesystem>

#include "fsshare/os/file.hpp"
#include "fsshare/os/mapping.hpp"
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

void put_under(const TempDir& root, const std::string& path, const std::string& content) {
    std::filesystem::create_directories(std::filesystem::path(root.path() + path).parent_path());
    write_file(root.path() + path, content + "\n");
}

Check check_among(const std::vector<Check>& checks, const std::string& id) {
    return *std::ranges::find(checks, id, &Check::id);
}

Check storage_check(const std::string& path, const std::string& id, const std::string& root = "") {
    const File directory = File::open(path, O_RDONLY | O_DIRECTORY);
    return check_among(check_storage(directory, describe_host(directory), Seconds(0), root), id);
}

/// The last thing in backticks.
std::string command_in(const std::string& advice) {
    const std::vector<std::string_view> parts = split(advice, '`');
    REQUIRE(parts.size() >= 3);
    return std::string(parts[parts.size() - 2]);
}

void follow_advice(const std::string& path, const std::string& id) {
    const Check before = storage_check(path, id);
    CAPTURE(id, before.found, before.advice);
    REQUIRE(before.status == Check::Status::warn);
    must_run({"bash", "-c", command_in(before.advice)});
    CHECK(storage_check(path, id).status == Check::Status::ok);
}

/// A mount on a directory whose name a shell would misread.
class OddMount {
public:
    OddMount(const std::string& source, const std::string& options, const std::string& name)
        : path_(home_.make_directory(name)) {
        must_run({"mount", "-o", options, source, path_});
    }
    OddMount(const OddMount&) = delete;
    OddMount& operator=(const OddMount&) = delete;
    ~OddMount() { ::umount2(path_.c_str(), MNT_DETACH); }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    TempDir home_;
    std::string path_;
};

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
        {"smt", cpu_folder + "smt/active", "0", "1", "echo off > " + cpu_folder + "smt/control"},
        {"isolated_cores", cpu_folder + "isolated", "2-3", "", "isolcpus=3"},
        {"tickless_cores", cpu_folder + "nohz_full", "3", "(null)", "nohz_full=3 rcu_nocbs=3"},
        {"irq_affinity", "/proc/irq/9/smp_affinity_list", "0", "0-3",
         "echo 0-2 | tee /proc/irq/*/smp_affinity_list"},
        {"watchdog", "/proc/sys/kernel/watchdog", "0", "1", "kernel.watchdog=0"},
        {"page_table_isolation", cpu_folder + "vulnerabilities/meltdown", "Not affected", "Mitigation: PTI",
         "pti=off"},
        {"huge_pages", "/sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never",
         "[always] madvise never", "echo madvise > /sys/kernel/mm/transparent_hugepage/enabled"},
        {"swap", "/proc/meminfo", "SwapTotal: 0 kB", "SwapTotal: 1024 kB", "swapoff"},
        {"clock_source", "/sys/devices/system/clocksource/clocksource0/current_clocksource", "tsc", "hpet",
         "tsc"},
        {"load", "/proc/loadavg", "0.50 0.40 0.30 1/99 7", "6.10 1.00 0.30 7/99 7", "top"},
        {"virtualisation", "/proc/cpuinfo", "flags\t: fpu pcid", "flags\t: fpu hypervisor", "executions"},
    }));
    const TempDir root;
    put_under(root, cpu_folder + "online", "0-3");
    for (const bool disturbs : {false, true}) {
        put_under(root, file, disturbs ? disturbing : quiet);
        const Check check = check_among(check_machine(root.path()), id);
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
    CHECK_THAT(expect(0, run_arguments({"--out", "r", "--details"})).out,
               has("remount,async") && !has("isolcpus"));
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

TEST_CASE("interrupts are sent to CPUs that are not isolated") {
    const TempDir root;
    put_under(root, cpu_folder + "online", "0-3");
    put_under(root, cpu_folder + "isolated", "0-1");
    put_under(root, "/proc/irq/9/smp_affinity_list", "0-3");
    CHECK_THAT(check_among(check_machine(root.path()), "irq_affinity").advice, has("echo 2-3 |"));
}

TEST_CASE("the advised dirty limit fits the memory") {
    const auto [mebibytes, advice] =
        GENERATE(table<int, std::string>({{512, "too little memory"},
                                          {2560, "vm.dirty_bytes=536870912`"},
                                          {65536, "vm.dirty_bytes=1073741824`"}}));
    const TempDir root;
    put_under(root, "/proc/meminfo", "MemTotal: " + std::to_string(mebibytes * 1024) + " kB\nDirty: 0 kB");
    put_under(root, "/proc/vmstat",
              "nr_dirty_threshold " + std::to_string((64_MiB).count / page_size().count));
    CHECK_THAT(storage_check(root.path(), "dirty_limits", root.path()).advice, has(advice));
}

TEST_CASE("the advised commands mend a mount's options") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string type = GENERATE("ext3", "ext4", "xfs", "btrfs", "ntfs");
    std::vector<std::pair<std::string, std::string>> faults{{"ro", "mount_options"},
                                                            {"ro,sync", "mount_options"}};
    if (type != "ntfs") faults.emplace_back("discard", "discard");
    if (type != "ntfs" && type != "xfs") faults.emplace_back("nobarrier", "write_cache");
    if (type.starts_with("ext")) faults.emplace_back("sync,data=journal", "mount_options");
    if (type == "btrfs") faults.emplace_back("autodefrag,compress=zstd", "mount_options");
    if (type == "btrfs") faults.emplace_back("compress-force=zstd", "mount_options");

    Disk disk({.type = type});
    disk.unmount();
    for (const auto& [options, id] : faults) {
        for (const char* name : {"-it's a $HOME; *", "new\nline `id` \\040 \xff"}) {
            CAPTURE(type, options, name);
            const OddMount mount(disk.device(), options + ",noexec", name);
            follow_advice(mount.path(), id);
            CHECK_THAT(storage_check(mount.path(), "mount_options").found, has("noexec"));
            must_run({"touch", mount.path() + "/writable"});
        }
    }
}

TEST_CASE("mounting anew is advised only where it works") {
    SKIP_UNLESS(can_mount(), mount_reason)
    Disk disk({.type = "xfs"});
    disk.unmount();
    must_run({"cp", "--sparse=always", disk.image(), disk.image() + "-copy"});
    const OddMount mount(disk.image() + "-copy", "loop,discard,nouuid", "first");
    {
        const OddMount second(mount.path(), "bind", "second");
        CHECK_THAT(storage_check(second.path(), "discard").advice, has("/etc/fstab") && !has("`"));
    }
    follow_advice(mount.path(), "discard");
}

TEST_CASE("the advised commands mend a device's settings") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string type = GENERATE("ext3", "ext4", "xfs", "btrfs", "ntfs");
    CAPTURE(type);
    const Disk disk({.type = type, .direct_io = false});
    follow_advice(disk.path(), "loop_device");

    const File directory = File::open(disk.path(), O_RDONLY | O_DIRECTORY);
    Host host = describe_host(directory);
    const std::string queue = "/sys/block" + disk.device().substr(disk.device().rfind('/')) + "/queue";
    const std::string setting = host.device->readahead_setting;
    CHECK((setting == queue + "/read_ahead_kb") == (type != "btrfs" && type != "ntfs"));
    // A loop device keeps its settings for its next user.
    const std::string readahead = read_file(setting);
    write_file(setting, "16");
    follow_advice(disk.path(), "readahead");
    write_file(setting, readahead);

    const std::string scheduler = *host.device->scheduler;
    host.device->scheduler = "none";
    host.device->rotational = true;
    host.device->model = "A disk that seeks";
    const Check unsorted = check_among(check_storage(directory, host, Seconds(0)), "scheduler");
    must_run({"bash", "-c", command_in(unsorted.advice)});
    CHECK(storage_check(disk.path(), "scheduler").found == "mq-deadline");
    write_file(queue + "/scheduler", scheduler);

    if (type == "ntfs") CHECK_THAT(storage_check(disk.path(), "file_system").advice, has("cache=drop"));
}

TEST_CASE("the advice names the loop device that caches, though it is not the first") {
    SKIP_UNLESS(can_mount(), mount_reason)
    Disk second({.direct_io = false});
    second.unmount();
    const Disk disk({.type = "btrfs"});
    must_run({"btrfs", "device", "add", "--force", second.device(), disk.path()});
    follow_advice(disk.path(), "loop_device");
}
