// Cold reads on a modelled disk that has a cache of its own, held against that disk's log.

#include <filesystem>

#include "fsshare/host/rotation.hpp"
#include "fsshare/storage/ballast.hpp"
#include "fsshare/storage/cold_start.hpp"
#include "support/cached_disk.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

class OnCachedDisk : public Workbench {
public:
    OnCachedDisk() { target = disk.path(); }

    CachedDisk disk;
};

const Words find_it{"--set", "disk_cache=auto", "--out", "r"};

}  // namespace

TEST_CASE("a run finds the disk's cache, and no timed read comes from it", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    bench.use_tables(table_of("read") +
                     "[[table]]\nname = 'residual'\nmeasure = 'read'\nbaseline = {}\nvariant = { write = "
                     "'interleaved' }\n");
    const Words more = GENERATE(Words{}, Words{"--set", "executions=2"}, Words{"--set", "disk_cache=24MiB"},
                                Words{"--set", "background_readers=2"},
                                Words{"--set", "time_limit=2min", "--set", "file_size=2MiB"});
    INFO(join(more, " "));
    const Json report = bench.json(bench.run_arguments(find_it + more));
    CHECK(report["disk_cache"]["state"] == "outrun");
    CHECK(report["disk_cache"]["bytes"] >= CachedDisk::cache.count);
    CHECK(report["disk_cache"]["bytes"] <= CachedDisk::cache.count * 3);
    CHECK(report["reads_were_cold"] == true);
    CHECK(bench.disk.share_of_hits_in(bench.home / "r") == 0);
    CHECK(names_in(bench.target).empty());
    CHECK_THAT(bench.expect(0, {"report", "r"}).out, has("MiB cache"));
}

TEST_CASE("told to do nothing about it, a run reads from the disk's cache and claims no check") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    CHECK(bench.json(bench.run_arguments({"--out", "r"}))["disk_cache"]["state"] == "unchecked");
    CHECK(bench.disk.share_of_hits_in(bench.home / "r") > 0.9);
    CHECK(warned(bench.json(bench.run_arguments(find_it + Words{"--append"})), "changed"));
}

TEST_CASE("a new file system is read past the cache of the disk below it", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    const Json report = bench.json(
        bench.run_arguments(find_it + Words{"--set", "file_system=ext4", "--set", "volume_size=64MiB"}));
    CHECK(report["disk_cache"]["state"] == "outrun");
    CHECK(bench.disk.share_of_hits_in(bench.home / "r") == 0);
}

TEST_CASE("commands find their cold files out of the disk's cache, and no scratch file among them") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    const std::string folder = bench.target + "/data";
    must_run({"mkdir", folder});
    for (const char* name : {"/a", "/b"}) write_file(folder + name, std::string((2_MiB).count, 'x'));
    const Json report = bench.json(Words{"together", "cat " + folder + "/a",
                                         "cat " + folder + "/b; ls -A " + folder + " >> seen", "--cold",
                                         folder, "--set", "rounds=2", "--set", "precision=off"} +
                                   find_it);
    CHECK(report["disk_cache"]["state"] == "outrun");
    CHECK(bench.disk.share_of_hits_in(bench.home / "r", "command_1") == 0);
    CHECK(read_file(bench.home / "seen").find_first_not_of("ab\n") == std::string::npos);
}

TEST_CASE("cold files on another disk than the one that was probed are named") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    const Outcome outcome = bench.expect(0, {"together", "true", "true", "--cold", bench.target, "--cold",
                                             "s.toml", "--set", "rounds=1", "--set", "precision=off"});
    CHECK_THAT(outcome.out, has("s.toml is on another disk"));
}

TEST_CASE("a scattered tree is measured past the disk's cache, and its snapshot says so") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    const std::string tree = bench.target + "/tree";
    must_run({"mkdir", tree});
    for (std::uint64_t turn = 0; turn < 60; ++turn) {
        write_file(tree + "/" + std::to_string(100 + permuted(turn, 60, Seed(1))),
                   std::string((128_KiB).count, 'x'));
        must_run({"sync", "-f", tree});
    }
    const Json measured = bench.json({"layout", tree, "--measure", "--set", "rounds=3", "--set",
                                      "precision=off", "--out", "s"})["measured"];
    CHECK(measured["disk_cache"]["state"] == "outrun");
    // Half of the files lie before the one that is read first, and each of those costs a seek.
    CHECK(measured["seconds"] > 20 * CachedDisk::seek.count());
    CHECK(bench.json({"report", "s"})["measured"] == measured);
    CHECK_THAT(bench.expect(2, {"layout", tree, "--measure", "--set", "files=2"}).err,
               has("takes only disk_cache"));
    CHECK_THAT(bench.expect(2, {"layout", tree, "--set", "disk_cache=none"}).err, has("goes with --measure"));
}

TEST_CASE(
    "where the cache cannot be outrun, reading gets no figure and the first finding says what it takes") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    bench.use_tables(table_of("read") + table_of("write"));
    const auto [settings, need] = GENERATE(
        std::pair(Words{"--set", "disk_cache=4GiB"}, "of free space"),
        std::pair(Words{"--set", "disk_cache=64MiB", "--set", "write_limit=100MiB"},
                  "--set write_limit=256MiB"),
        std::pair(Words{"--set", "disk_cache=200MiB", "--set", "time_limit=3s"}, "--set time_limit="));
    const Json report = bench.json(bench.run_arguments(settings + Words{"--out", "r"}));
    CHECK(report["disk_cache"]["state"] == "not_outrun");
    CHECK(report["reads_were_cold"] == false);
    CHECK_THAT(report["findings"][0].get<std::string>(), has("no verdict") && has(need));
    const Json& reading = report["tables"][0]["cells"][0];
    CHECK((flagged(reading, "disk_cached") && reading["verdict"] == "inconclusive" &&
           reading["ratio"].is_null()));
    CHECK(report["tables"][1]["cells"][0]["ratio"] > 0);

    write_file(bench.home / "report.json", report.dump());
    CHECK(bench.json({"report", "report.json"}) == report);
    CHECK_THAT(bench.expect(0, {"compare", "r", "report.json"}).out, has("own cache"));
}

TEST_CASE("advice without a way past the cache has no model, and says why first", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const OnCachedDisk bench;
    const Json advice = bench.json({"advise", bench.target, "--set", "disk_cache=4GiB", "--set",
                                    "file_size=1MiB", "--set", "rounds=1", "--set", "precision=off"});
    CHECK(advice["disk_cache"]["state"] == "not_outrun");
    CHECK(advice["model"]["switch_seconds"].is_null());
    CHECK_THAT(advice["findings"][0].get<std::string>(), has("no verdict"));
}

TEST_CASE_METHOD(Workbench, "on a disk that seeks from the start, the probe ends at once") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.modelled = true, .seek_microseconds = 4000, .megabytes_per_second = 300});
    target = disk.path();
    const Json cache = json(run_arguments(find_it))["disk_cache"];
    CHECK(cache["state"] == "none_found");
    CHECK(cache["reads_seek"] == true);
    CHECK(cache["searched_bytes"] <= (32_MiB).count);
}

TEST_CASE_METHOD(Workbench, "the probe keeps to its share of the limits, which a dry run states") {
    const Words limits{"--set", "disk_cache=auto", "--set", "write_limit=80MiB", "--set", "time_limit=100s"};
    const Json plan = json(run_arguments(limits + Words{"--dry-run"}));
    CHECK(plan["probe"]["seconds"] == 10);
    CHECK(plan["probe"]["bytes_written"] == (20_MiB).count);
    CHECK_THAT(expect(0, run_arguments(limits + Words{"--dry-run"})).out,
               has("looks for a cache") && has("20 MiB"));
    CHECK(json(run_arguments(limits))["disk_cache"]["searched_bytes"] <= (20_MiB).count);

    CHECK(json(run_arguments(limits + Words{"--set", "cache=warm", "--dry-run"}))["probe"].is_null());
    CHECK(warned(json(run_arguments({"--set", "disk_cache=auto", "--set", "write_limit=4MiB"})),
                 "disk_cache_unchecked"));
    CHECK_THAT(expect(2, run_arguments({"--set", "disk_cache=big"})).err, has("auto or none"));
}

TEST_CASE("data is cold once twice the cache has passed, and ballast makes up only what is lacking") {
    const TempDir home;
    const auto ballast =
        std::make_shared<Ballast>(File::open(home.path(), O_RDONLY | O_DIRECTORY), Naming::named);
    static_cast<void>(ballast->grow(8_MiB));
    ColdStart cold({.state = DiskCache::State::outrun, .bytes = 4_MiB}, ballast, 1e9);
    cold.touch(1, 2_MiB);
    cold.touch(2, 3_MiB);
    // The same data again pushes nothing further.
    cold.touch(2, 3_MiB);
    CHECK(cold.lacking_for(1) == 5_MiB);
    cold.touch(3, 1_MiB);
    // Whatever is written next may take the place of what was freed.
    cold.forget(3);
    CHECK(cold.lacking_for(1) == 5_MiB);
    cold.push_out(1);
    CHECK(cold.ballast_read() == 5_MiB);
    CHECK(cold.lacking_for(2) == 3_MiB);
    cold.forget(2);
    CHECK(cold.lacking_for(1) == Bytes{0});
}

TEST_CASE("only a real drive is believed to rotate") {
    const TempDir tree;
    const auto disk = [&](const std::string& name, const std::string& rotational, const std::string& vendor,
                          const std::string& model, const std::string& page = "") {
        for (const char* folder : {"/queue", "/device", "/slaves"})
            std::filesystem::create_directories(tree / name + folder);
        write_file(tree / name + "/queue/rotational", rotational + "\n");
        write_file(tree / name + "/device/vendor", vendor + "\n");
        write_file(tree / name + "/device/model", model + "\n");
        if (!page.empty()) write_file(tree / name + "/device/vpd_pgb1", "...." + page);
        return Device{.name = name,
                      .model = {},
                      .readahead = {},
                      .scheduler = {},
                      .rotational = {},
                      .nodes = {tree / name}};
    };
    CHECK(surely_rotates(disk("sata", "1", "ATA     ", "ST4000VX016")));
    CHECK(surely_rotates(disk("sas", "1", "SEAGATE", "ST600MM0006", "\x27\x10")));
    CHECK_FALSE(surely_rotates(disk("flash", "0", "ATA", "Samsung SSD 870")));
    CHECK_FALSE(surely_rotates(disk("bridge", "1", "ATA", "SSD", std::string("\0\1", 2))));
    CHECK_FALSE(surely_rotates(disk("emulated", "1", "ATA", "QEMU HARDDISK")));
    CHECK_FALSE(surely_rotates(disk("raid", "1", "DELL", "PERC H755")));
    CHECK_FALSE(surely_rotates(disk("virtio", "1", "0x1af4", "")));

    const Device volume = disk("dm-0", "1", "", "");
    std::filesystem::create_symlink(tree / "sata", tree / "dm-0/slaves/sata");
    CHECK(surely_rotates(volume));
    std::filesystem::create_symlink(tree / "flash", tree / "dm-0/slaves/flash");
    CHECK_FALSE(surely_rotates(volume));
}
