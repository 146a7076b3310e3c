// What is vouched for, and what is doubted, on storage that is not a plain local disk.

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "support/disk.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// The report of a stored result on such a file system, whose trials all have these readings.
Report report_on(const std::string& type, const Fields& readings) {
    Result result = result_with({2});
    result.header.host.mount.emplace().type = type;
    if (type == "fuseblk" || type == "jfs") result.header.host.device.emplace();
    for (TrialRecord& trial : result.trials) {
        for (const Field& field : readings) trial.measurements[0].readings.set(field.name, field.value);
    }
    Report report = analyse(result);
    for (const Note& warning : report.warnings) CHECK(warning.message.rfind('.') < 170);
    return report;
}

Words flags_in(const Report& report) {
    return report.tables[0].cells[0].flags;
}

}  // namespace

TEST_CASE("a stored read is cold, not cold or unproven, by what its file system lets the kernel count") {
    const auto [type, resident, storage, flags] = GENERATE(table<std::string, Value, Value, Words>({
        {"ext4", 0_MiB, 100_MiB, {}},
        {"overlay", 0_MiB, 100_MiB, {}},
        {"ext4", 0_MiB, 0_MiB, {"not_cold"}},
        {"jfs", 0_MiB, 0_MiB, {"not_cold"}},
        {"overlay", 0_MiB, 50_MiB, {"not_cold"}},
        {"nfs4", 50_MiB, 50_MiB, {"not_cold"}},
        {"fuse.sshfs", 50_MiB, 0_MiB, {"not_cold"}},
        {"ext4", 0_MiB, Value(), {"cold_unproven"}},
        {"zfs", 0_MiB, 100_MiB, {"cold_unproven"}},
        {"nfs4", 0_MiB, 100_MiB, {"cold_unproven"}},
        {"fuseblk", 0_MiB, 0_MiB, {"cold_unproven"}},
        {"fuse.sshfs", Value(), 0_MiB, {"cold_unproven"}},
        {"newfs", 0_MiB, 0_MiB, {"cold_unproven"}},
    }));
    CAPTURE(type, to_text(resident), to_text(storage));
    const Report report =
        report_on(type, {{files::reading::resident, resident}, {files::reading::storage, storage}});
    CHECK(flags_in(report) == flags);
    CHECK(storage_of(report).reads_were_cold == flags.empty());
}

TEST_CASE("a stored warm read is doubted only with cause") {
    const auto [type, resident, storage, flags] = GENERATE(table<std::string, Value, Value, Words>({
        {"ext4", 100_MiB, 0_MiB, {}},
        {"zfs", 0_MiB, 100_MiB, {}},
        {"fuse", Value(), 0_MiB, {}},
        {"fuse", 0_MiB, 0_MiB, {"not_warm"}},
        {"nfs4", 100_MiB, 5_MiB, {"not_warm"}},
        {"ext4", 90_MiB, Value(), {"not_warm"}},
    }));
    CAPTURE(type, to_text(resident), to_text(storage));
    CHECK(flags_in(report_on(type, {{files::reading::cache, "warm"},
                                    {files::reading::resident, resident},
                                    {files::reading::storage, storage}})) == flags);
}

TEST_CASE("beside a FUSE daemon, only another partition is a stranger") {
    const Bytes neighbour = GENERATE(0_MiB, 20_MiB);
    const Report report = report_on("fuseblk", {{files::reading::storage, 0_MiB},
                                                {files::reading::device_read, 130_MiB},
                                                {files::reading::device_written, 8_MiB},
                                                {files::reading::disk_read, 130_MiB + neighbour},
                                                {files::reading::disk_written, 8_MiB}});
    CHECK(std::ranges::count(flags_in(report), "foreign_io") == (neighbour > 0_MiB ? 1 : 0));
}

TEST_CASE_METHOD(Workbench, "through FUSE, a cold read is unproven and a warm one is checked") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const bool keeps_cache = GENERATE(false, true);
    const Mounted fuse(Words{"bindfs"} + (keeps_cache ? Words{"-o", "kernel_cache"} : Words{}) +
                       Words{target});
    target = fuse.path();
    const Json report = json(run_arguments({"--set", "cache=evict,warm"}));
    const Json& cells = report["tables"][0]["cells"];
    CHECK(flagged(cells[0], "cold_unproven"));
    CHECK_FALSE(flagged(cells[0], "not_cold"));
    CHECK(report["reads_were_cold"] == false);
    CHECK(flagged(cells[1], "not_warm") == !keeps_cache);
}

TEST_CASE_METHOD(Workbench, "the traffic of ntfs-3g's own daemon is no stranger's", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    Disk disk({});
    disk.unmount();
    must_run({"mkfs.ntfs", "--quick", disk.device()});
    const Mounted ntfs({"ntfs-3g", disk.device()});
    target = ntfs.path();
    use_tables(table_of("read") + table_of("write"));
    // The daemon reads through the device's cache, which only a whole drop empties.
    const Json report = json(run_arguments({"--set", "file_size=8MiB", "--set", "cache=drop"}));
    CHECK(report["tables"][0]["cells"][0]["variant"]["requests"] > 0);
    CHECK_FALSE(warned(report, "foreign_io"));
}

TEST_CASE_METHOD(Workbench, "test files go without names only where that is known to cost the same") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string type = GENERATE("ext4", "xfs", "tmpfs");
    const std::string way = GENERATE("plain", "overlay", "overlay with its upper layer hidden");
    CAPTURE(type, way);
    std::optional<Disk> disk;
    std::optional<Mounted> memory;
    const std::string base = type == "tmpfs" ? memory.emplace(Words{"mount", "-t", "tmpfs", "tmpfs"}).path()
                                             : disk.emplace(DiskOptions{.type = type}).path();
    std::optional<Mounted> overlay;
    if (way != "plain") {
        must_run({"mkdir", "-p", base + "/layers/upper", base + "/layers/work"});
        overlay.emplace(Words{
            "mount", "-t", "overlay", "-o",
            "lowerdir=" + target + ",upperdir=" + base + "/layers/upper,workdir=" + base + "/layers/work",
            "overlay"});
    }
    const bool hidden = way.ends_with("hidden");
    if (hidden) must_run({"mv", base + "/layers", base + "/elsewhere"});
    const File directory = File::open(overlay ? overlay->path() : base, O_RDONLY | O_DIRECTORY);
    CHECK((choose_naming(directory) == Naming::named) == (hidden || type == "tmpfs"));
}
