// File systems that are made for a run: what they measure, and that they leave nothing and touch nothing
// else.

#include <csignal>
#include <filesystem>

#include "fsshare/experiments/kinds.hpp"
#include "fsshare/experiments/volumes/new_file_system.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/os/sysfs.hpp"
#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

class VolumeBench : public Workbench {
public:
    /// The loop devices that a run and its worker hold, as folders in sysfs.
    [[nodiscard]] static Words loops_of(const Process& run) {
        Words loops;
        const std::string held = must_run({"sh", "-c",
                                           "for id in $0 $(cat /proc/$0/task/*/children); do readlink "
                                           "/proc/$id/fd/*; done | grep /dev/loop | sort -u",
                                           std::to_string(run.id())});
        for (const std::string_view device : split(held, '\n')) {
            if (!device.empty()) loops.push_back("/sys/block/" + std::string(device.substr(5)));
        }
        return loops;
    }

    [[nodiscard]] static Words set(const Words& assignments) {
        Words arguments;
        for (const std::string& assignment : assignments)
            arguments.insert(arguments.end(), {"--set", assignment});
        return arguments;
    }
};

const std::string read_back_table =
    "[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = { write = 'separate' }\nvariant = { write = "
    "'interleaved' }\n";

}  // namespace

TEST_CASE_METHOD(VolumeBench, "each new file system is read cold, counted and looked into", "[alone]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = GENERATE("xfs", "btrfs"), .mebibytes = 2000});
    target = disk.path();
    use_tables(read_back_table);
    const Json report = json(run_arguments(
        set({"file_system=ext3,ext4,xfs,btrfs", "direct=write", "readahead=512KiB", "rounds=1"})));
    CAPTURE(steady_warnings(report));
    CHECK(steady_warnings(report).empty());
    CHECK(report["reads_were_cold"] == true);
    for (const Json& cell : report["tables"][0]["cells"]) {
        const Json& volume = cell["variant"]["volume"];
        CHECK(volume["type"] == cell["parameters"]["file_system"]);
        CHECK(volume["size"] == (512_MiB).count);
        CHECK(volume["readahead"] == (512_KiB).count);
        CHECK(volume["used"] < 0.2);
        CHECK(volume["free_runs"] < 20);
        CHECK(cell["variant"]["requests"] >= 2);
        if (volume["type"] == "xfs" || volume["type"] == "btrfs")
            CHECK(cell["variant"]["fragments_per_file"] == 32);
    }
    CHECK(names_in(target).empty());
    CHECK(must_run({"find", "/sys/block", "-name", "loop????"}).empty());
}

TEST_CASE_METHOD(VolumeBench,
                 "options reach mkfs and the mount, and a sweep goes on with the types that take them") {
    SKIP_UNLESS(can_mount(), mount_reason)
    use_tables(read_back_table);
    const Json compressed = json(run_arguments(
        set({"file_system=xfs,btrfs", "mount_options=noatime, compress-force=zstd", "rounds=1"})));
    CHECK_THAT(compressed["tables"][0]["cells"][0]["reason"], has("compress-force=zstd") && has("xfs"));
    CHECK(compressed["tables"][0]["cells"][1]["ratio"] > 0);

    const Json cells = json(run_arguments(set(
        {"file_system=ext4", "preallocate=all", "rounds=1",
         R"(mkfs_options=["-b1024 -E stride=4", "-O '^extent,^64bit'", "-b 3"])"})))["tables"][0]["cells"];
    CHECK(cells[0]["ratio"] > 0);
    CHECK(cells[1]["reason"] == "ext4 cannot preallocate");
    CHECK_THAT(cells[2]["reason"], has("mkfs.ext4 fails") && has("block size"));
    CHECK_THAT(expect(2, run_arguments(set({"file_system=ext4", "mount_options=data=none"}))).err,
               has("ext4 refuses data=none"));
}

TEST_CASE_METHOD(VolumeBench, "no option reaches another file") {
    const auto [type, option] =
        GENERATE(table<std::string, std::string>({{"btrfs", "mkfs_options=precious"},
                                                  {"btrfs", "mkfs_options=-f precious"},
                                                  {"btrfs", "mkfs_options=-L a precious"},
                                                  {"btrfs", "mkfs_options=--rootdir=precious"},
                                                  {"btrfs", "mkfs_options=-fr precious"},
                                                  {"btrfs", "mount_options=device=precious"},
                                                  {"ext4", "mkfs_options=-J size=4,device=precious"},
                                                  {"ext4", "mkfs_options=-Jdevice=precious"},
                                                  {"ext4", "mkfs_options=-z precious"},
                                                  {"ext4", "mkfs_options=-O journal_dev"},
                                                  {"ext4", "mkfs_options=-L a;>precious"},
                                                  {"ext4", "mkfs_options=-- precious"},
                                                  {"ext4", "mount_options=journal_path=precious"},
                                                  {"ext4", "mount_options=noatime,journal_dev=2049"},
                                                  {"xfs", "mkfs_options=-d file,name=precious"},
                                                  {"xfs", "mkfs_options=-l logdev=precious"},
                                                  {"xfs", "mkfs_options=-r rtdev=precious"},
                                                  {"xfs", "mkfs_options=-c options=precious"},
                                                  {"xfs", "mount_options=logdev=precious"},
                                                  {"xfs", "mount_options=source=precious"}}));
    must_run({"truncate", "-s", "512M", home / "precious"});
    CHECK_THAT(expect(2, run_arguments(set({"file_system=" + type, option}))).err,
               has(option.substr(0, option.find('='))) && has("not allowed"));
    CHECK(must_run({"stat", "-c", "%b %s", home / "precious"}) == "0 536870912\n");
}

TEST_CASE_METHOD(VolumeBench, "the directory's own file system is never changed, filled or aged") {
    const std::string key = GENERATE("age=1", "fill=10%", "readahead=1MiB", "volume_size=1GiB",
                                     "mkfs_options=-q", "mount_options=noatime");
    CHECK_THAT(expect(2, run_arguments({"--set", key})).err,
               has(key.substr(0, key.find('=')) + " needs a new file system"));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(VolumeBench, "what a new file system lacks is named before anything starts") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const auto refusal = [this](const Words& keys) { return expect(2, run_arguments(set(keys))).err; };
    CHECK_THAT(refusal({"file_system=xfs", "volume_size=1TiB"}),
               has("the image for a new file system needs"));
    CHECK_THAT(refusal({"file_system=xfs", "volume_size=8MiB"}),
               has("mkfs.xfs fails with a volume_size of 8 MiB"));
    CHECK_THAT(refusal({"file_system=ext4", "volume_size=64MiB", "fill=90%", "file_size=4MiB"}),
               has("raise volume_size"));
    CHECK_THAT(refusal({"file_system=ext3", "age=1"}), has("ext3 cannot allocate space without writing it"));
    CHECK_THAT(refusal({"file_system=ext4", "fill=99%"}), has("the limit is 95%"));
    CHECK_THAT(refusal({"file_system=btrfs", "mount_options=discard=async"}), has("punch holes"));
    prefix = {"env", "PATH=/nowhere"};
    CHECK_THAT(refusal({"file_system=xfs"}), has("install xfsprogs"));
    prefix = {"setpriv", "--bounding-set=-sys_admin"};
    CHECK_THAT(refusal({"file_system=xfs"}), has("CAP_SYS_ADMIN"));
    drop_privileges();
    CHECK_THAT(refusal({"file_system=xfs"}), has("needs root"));
    CHECK(!std::filesystem::exists(home / "fsshare-results"));
}

TEST_CASE_METHOD(VolumeBench, "no signal leaves a device, a mount or a file") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const int signal = GENERATE(SIGINT, SIGKILL);
    const std::string executions = GENERATE("executions=1", "executions=2");
    Process run(
        command(run_arguments(set({"file_system=xfs", "readahead=4MiB", "rounds=100000", executions}) +
                              Words{"--out", "r"})),
        home.path());
    wait_for([this] { return std::filesystem::exists(home / "r"); });
    wait_for_trials("r", 1);
    const Words loops = loops_of(run);
    REQUIRE(loops.size() == 1);
    CHECK(read_file(loops.front() + "/loop/dio") == "1\n");
    CHECK_THAT(read_file("/proc/self/mountinfo"), !has("/dev/" + loops.front().substr(11) + " "));
    run.signal(signal);
    CHECK(run.wait().status == -signal);
    if (signal == SIGKILL) wait_for([&] { return !std::filesystem::exists(loops.front()); });
    CHECK(!std::filesystem::exists(loops.front()));
    CHECK(names_in(target).empty());
}

TEST_CASE_METHOD(VolumeBench, "ageing cuts up the free space and new files, alike in every round") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string type = GENERATE("ext4", "xfs", "btrfs");
    use_tables(
        "[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = { fill = '85%' }\nvariant = { age = 2, fill = "
        "'85%' }\n");
    const Json cell =
        first_cell(set({"file_system=" + type, "file_size=16MiB", "volume_size=512MiB", "seed=1"}) +
                   Words{"--out", "r"});
    for (const char* arm : {"baseline", "variant"})
        CHECK(cell[arm]["volume"]["used"].get<double>() == Approx(0.85).margin(0.03));
    const double runs = cell["variant"]["volume"]["free_runs"];
    CHECK(runs > 100);
    CHECK(runs > 2 * cell["baseline"]["volume"]["free_runs"].get<double>());
    CHECK(cell["variant"]["fragments_per_file"] > 3);

    const std::string result = read_file(home / "r");
    for (const std::string_view line : split(trimmed(result), '\n')) {
        const Json readings = Json::parse(line).value("/measures/read/readings"_json_pointer, Json::object());
        if (readings.value("free_runs", 0.0) > runs / 2)
            CHECK(readings["free_runs"].get<double>() == Approx(runs).epsilon(0.3));
    }
    const std::string text = expect(0, {"report", "r"}).out;
    CHECK_THAT(text, has("free runs") && has("at age 2 and 85% full"));
    write_file(home / "report.json", expect(0, {"report", "r", "--format", "json"}).out);
    CHECK(json({"report", "report.json"})["findings"] == json({"report", "r"})["findings"]);
    CHECK_THAT(expect(0, {"report", "r", "--format", "csv"}).out, has(",variant_found_free_runs,"));
}

TEST_CASE_METHOD(VolumeBench, "ageing shows its progress, and the image can be kept") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string line =
        program + " run s.toml --dir target --keep --set file_system=ext4 --set age=1 --set fill=50%";
    CHECK_THAT(Process({"script", "-qec", "stty cols 100; " + line, "/dev/null"}, home.path()).wait().out,
               has("ageing ext4: 50%") && has("inside the image"));
    const Words kept = names_in(target);
    REQUIRE(kept.size() == 1);
    CHECK_THAT(expect(0, {"layout", "--image", target + "/" + kept.front(), "--format", "csv"}).out,
               has("/file-1,") && has("/others-7/"));
}

TEST_CASE_METHOD(VolumeBench, "an image in many pieces is reported") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 300});
    target = disk.path();
    must_run({"sh", "-c",
              R"(cd "$0"; for n in $(seq 250); do fallocate -l 1M $n; done; rm *[02468]; sync -f .)",
              target});
    const Json cell = first_cell(set({"file_system=ext4", "volume_size=100MiB"}));
    CHECK(flagged(cell, "image_fragmented"));
    CHECK(cell["variant"]["volume"]["image_fragments"] > 20);
}

TEST_CASE_METHOD(VolumeBench, "a stranger on the disk below an image is seen") {
    SKIP_UNLESS(can_mount(), mount_reason)
    must_run({"dd", "if=/dev/urandom", "of=" + home / "other", "bs=1M", "count=8", "conv=fsync"});
    const Process stranger({"fio", "--name=other", "--filename=" + home / "other", "--direct=1", "--bs=1M",
                            "--readonly", "--thread", "--time_based", "--runtime=600"});
    wait_for([&stranger] {
        return read_named_number("/proc/" + std::to_string(stranger.id()) + "/io", "read_bytes") >
               (64_MiB).count;
    });
    CHECK(flagged(first_cell(set({"file_system=ext4", "file_size=32MiB", "rounds=1"})), "foreign_io"));
}

TEST_CASE_METHOD(VolumeBench, "the shipped scenarios name winners, and draw a line for each file system",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string name = GENERATE("file-systems", "ageing");
    const Json findings = json(Words{"run", name, "--dir", target, "--out", "r", "--set", "disk_cache=none"} +
                               set({"file_size=2MiB", "rounds=2", "warmup=0", "precision=off"}))["findings"];
    CHECK_THAT(findings[0],
               has("For speed in the work \"Reading") && has("on ext4") && has("on xfs") && has("on btrfs"));
    CHECK_THAT(findings[1], has("For sharing in the work "));
    CHECK_THAT(expect(0, {"report", "r", "--format", "html"}).out,
               has("Slowdown against read block") && has(">file_system = btrfs<"));
}

TEST_CASE_METHOD(VolumeBench, "inodes count towards the size of a new file system") {
    SKIP_UNLESS(can_mount(), mount_reason)
    CHECK_THAT(expect(2, run_arguments(set({"file_system=ext4", "mkfs_options=-N 64", "fill=70%"}))).err,
               has("inodes"));
    const Json plan =
        json(run_arguments(set({"file_system=ext4", "files=40000", "file_size=512"}) + Words{"--dry-run"}));
    CHECK(plan["tables"][0]["cells"][0]["reason"].is_null());
}

TEST_CASE_METHOD(VolumeBench, "runs on new file systems are named after them, and differ in their workload") {
    SKIP_UNLESS(can_mount(), mount_reason)
    for (const std::string type : {"ext4", "xfs"})
        expect(0, run_arguments({"--set", "file_system=" + type, "--out", type}));
    const Json comparison = json({"compare", "ext4", "xfs"});
    CHECK_THAT(comparison["labels"][1], has("-new-xfs"));
    CHECK(warned(comparison, "other_workload"));
}

TEST_CASE_METHOD(VolumeBench, "a disk's own readahead is no difference in workload") {
    Json report = json(run_arguments());
    write_file(home / "a.json", report.dump());
    report["mount"]["options"] = "rw,other";
    if (!report["device"].is_null()) report["device"]["readahead"] = 4096;
    write_file(home / "b.json", report.dump());
    const Json comparison = json({"compare", "a.json", "b.json"});
    CHECK(!comparison["differences"].empty());
    CHECK(!warned(comparison, "other_workload"));
}

TEST_CASE_METHOD(VolumeBench, "the head of a report gives the disk's readahead only if that played a part") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const std::string types = GENERATE("ext4", "host,ext4");
    Json report = json(run_arguments(set({"file_system=" + types, "rounds=1"})));
    SKIP_UNLESS(!report["device"].is_null(), "the test directory is on no block device")
    report["device"]["readahead"] = (12_KiB).count;
    write_file(home / "r.json", report.dump());
    const std::string text = expect(0, {"report", "r.json", "--details"}).out;
    CHECK((text.find("readahead 12 KiB") != std::string::npos) == (types != "ext4"));
}

TEST_CASE_METHOD(VolumeBench, "a table whose baseline shares names no winner for sharing") {
    SKIP_UNLESS(can_mount(), mount_reason)
    use_tables(
        "[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = { read = 'interleaved' }\nvariant = { read = "
        "'separate' }\n");
    CHECK_THAT(expect(0, run_arguments(set({"file_system=host,ext4"}))).out,
               has("For speed") && !has("For sharing"));
}

TEST_CASE_METHOD(VolumeBench, "commands run on a new file system as at any other place") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Scenario scenario = load({.name = "s", .origin = "s", .toml = R"(kind = "commands"
[workload]
setup = "true"
commands = ['test $(stat -f -c %T "$SCRATCH") = xfs']
[[table]]
name = "t"
measure = "total"
baseline = { start = "alone" }
variant = { start = "together" })"});
    const Workload& workload = scenario.tables[0].cells[0].variant;
    const Place below(target);
    const auto ground = std::make_shared<volumes::NewFileSystem>(
        below, VolumePlan{.type = "xfs", .size = 512_MiB, .fill = 0.5});
    ground->age_and_fill(Seed(1), [](const std::string&) {});
    const auto experiment = kind_of(scenario).make_experiment(scenario, ground->place());
    const auto fixture = volumes::fixture_on(ground, experiment->new_fixture(workload, Seed(1)));
    fixture->build(false, Seed(1));
    const Fields readings = fixture->act(workload, Seed(1)).at(0).readings;
    CHECK(readings.known<std::string>("volume_type") == "xfs");
    CHECK(readings.number("volume_used").value_or(0) == Approx(0.5).margin(0.05));
}

TEST_CASE_METHOD(VolumeBench,
                 "an image needs no more room than it says, and a striped XFS gets a size that fits") {
    SKIP_UNLESS(can_mount(), mount_reason)
    CHECK(first_cell(set({"file_system=xfs", "mkfs_options=-d su=64k,sw=4",
                          "rounds=1"}))["variant"]["volume"]["size"] > (512_MiB).count);
    const Disk tight({.type = "xfs", .mebibytes = 700});
    target = tight.path();
    CHECK(first_cell(set({"file_system=ext4", "rounds=1"}))["ratio"] > 0);
}

TEST_CASE_METHOD(
    VolumeBench,
    "mkfs is tried again if another loop device goes away, and the mounted device is not open for writing") {
    SKIP_UNLESS(can_mount(), mount_reason)
    write_file(home / "mkfs.btrfs",
               "#!/bin/sh\necho >> tries\nif [ $(wc -l < tries) -le 3 ]; then echo 'ERROR: cannot check "
               "mount status'; exit 1; fi\n"
               "PATH=${PATH#*:} exec mkfs.btrfs \"$@\"\n");
    must_run({"chmod", "+x", home / "mkfs.btrfs"});
    prefix = {"sh", "-c", R"(PATH=$PWD:$PATH exec "$0" "$@")"};
    const std::string line =
        "touch $DIR/f; stat -c '%a %N' /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/fd/* | "
        "grep /dev/loop >> $HERE/held";
    expect(0, Words{"run", "--command", line, "--variant", "x=1", "--dir", target} +
                  set({"file_system=btrfs", "volume_size=256MiB", "rounds=1", "warmup=0", "precision=off"}));
    // The mode of a link in /proc shows how its file is open.
    CHECK_THAT(read_file(home / "held"), has("500 ") && !has("700 "));
}
