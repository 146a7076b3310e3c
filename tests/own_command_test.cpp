// `run --command`: one's own line on new file systems, and never in one's own folders.

#include <csignal>
#include <sstream>

#include "support/command_bench.hpp"
#include "support/disk.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

class OwnCommandBench : public CommandBench {
public:
    [[nodiscard]] Words run(const std::string& line, const Words& more) const {
        return Words{"run",   "--command", line,    "--dir",         target,  "--set",          "rounds=2",
                     "--set", "warmup=0",  "--set", "precision=off", "--set", "disk_cache=none"} +
               more;
    }
};

}  // namespace

TEST_CASE_METHOD(OwnCommandBench,
                 "a line runs in an empty folder of each new file system, which leaves nothing", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Json report = json(run(
        R"-(test -z "$(ls -A)" -o -e seed; echo $(findmnt -no FSTYPE,OPTIONS $DIR | tail -1) $(realpath .) $DIR >> $HERE/seen; md5sum seed > $DIR/sum)-",
        {"--baseline", "file_system=ext4", "--variant", "file_system=xfs,btrfs", "--set",
         "mount_options=noatime", "--set", "fill=20%", "--set", "volume_size=512MiB", "--prepare",
         "test -z \"$(ls -A $DIR)\" && head -c 2M /dev/urandom > seed", "--cold", "$DIR"}));
    const std::string seen = read_file(home / "seen");
    CHECK_THAT(seen, has("ext4 rw,noatime") && has("xfs rw,noatime") && has("btrfs rw,noatime"));
    for (const std::string_view line : split(trimmed(seen), '\n')) {
        const std::vector<std::string_view> words = split(line, ' ');
        CHECK(words.at(2) == words.at(3));
        CHECK(!std::filesystem::exists(words.at(3)));
    }
    for (const Json& cell : cells_named(report, "custom")) {
        CHECK(cell["variant"]["volume"]["type"] == cell["parameters"]["file_system"]);
        CHECK(cell["variant"]["usage"]["read_bytes"] >= (2_MiB).count);
    }
    CHECK_THAT(report["findings"].dump(), has("On xfs, it") && has("on ext4"));
    CHECK(names_in(target).empty());
    CHECK(names_in(home.path()) == Words{"fsshare-results", "s.toml", "seen", "target"});
}

TEST_CASE_METHOD(OwnCommandBench, "a line whose $DIR is missing or was emptied is refused before it runs") {
    const auto refusal = [this](const std::string& line, const Words& more = {}) {
        return expect(2, run(line, Words{"--variant", "x=1"} + more)).err;
    };
    CHECK_THAT(refusal("touch ran"), has("no line uses $DIR"));
    CHECK_THAT(refusal("cd && touch ran"), has("single quotes"));
    CHECK_THAT(refusal("dd if=/dev/zero of=/no-such-db count=0"), has("\"of=/no-such-db\", but no $DIR"));
    CHECK_THAT(refusal("ls $DIR", {"--prepare", "ls /*"}), has("\"/*\", but no $DIR"));
    CHECK_THAT(refusal("ls $DIR", {"--prepare", "cd  && touch ran"}), has("\"cd\", but no $DIR"));
    CHECK_THAT(refusal("ls $DIR", {"--prepare", "ls /var/*"}), has("\"/var/*\", but no $DIR"));
    CHECK_THAT(refusal("fio --name=j --size=4k --filename " + home / "db"), has("outside the new folder"));
    write_file(target + "/job.fio",
               "[j]\r\n;directory=/old\r\ndirectory = " + home.path() + "\r\nsize=4k\r\n");
    for (const std::string here : {"$HERE", "${HERE}", "\"$HERE\""})
        CHECK_THAT(refusal("fio " + here + "/target/job.fio"), has("directory=" + home.path().substr(0, 20)));
    CHECK_THAT(refusal("fio --name=j --size=4k --filename=${DATA}/db"), has("outside the new folder"));
    CHECK_THAT(expect(2, run("ls $DIR", {})).err, has("needs something to compare"));
    CHECK_THAT(expect(2, run_arguments({"--prepare", "true"})).err, has("go with --command"));
    CHECK(names_in(home.path()) == Words{"s.toml", "target"});

    write_file(home / "job", "touch \"$DIR/f\"\n");
    CHECK_THAT(expect(1, run("sh job", {"--variant", "x=1"})).err, has("$HERE/NAME"));
    expect(0, run("sh $HERE/job", {"--variant", "x=1"}));
}

TEST_CASE_METHOD(OwnCommandBench,
                 "removing the folder follows no link and enters no mount, however the run ends") {
    write_file(home.make_directory("mine") + "/file", "mine");
    const std::string links = "cd $DIR; ln -s $HERE/mine link; mkdir -p a/b; touch a/b/f; chmod 0 a/b a; ";
    expect(0, run(links + "true", {"--variant", "x=1"}));
    CHECK(names_in(target).empty());

    const Process killed(command(run(links + "echo $$ >> $HERE/pids; sleep 999", {"--variant", "x=1"})),
                         home.path());
    wait_for_pids(1);
    killed.signal(SIGKILL);
    wait_for([this] { return names_in(target).empty(); });

    if (can_mount()) {
        prefix = {"unshare", "--mount"};
        Process(command(run("mkdir -p $DIR/m; mount --bind $HERE/mine $DIR/m", {"--variant", "x=1"})),
                home.path())
            .wait();
    }
    CHECK(read_file(home / "mine/file") == "mine");
}

TEST_CASE_METHOD(OwnCommandBench, "a line that leaves the new file systems alone gets no verdict") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Json report = json(run(": $DIR; sleep 0.05", {"--baseline", "file_system=ext4", "--variant",
                                                        "file_system=xfs", "--set", "volume_size=512MiB"}));
    CHECK(flagged(first_of(report, 0), "dir_unused"));
    CHECK_THAT(report["findings"][0], has("no verdict"));
}

TEST_CASE_METHOD(OwnCommandBench, "each flush in an image reaches the drive, and commits nothing below",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = GENERATE("ext4", "xfs"), .mebibytes = 1200});
    target = disk.path();
    const std::string counters = "/sys/block/" + disk.device().substr(5) + "/stat";
    const std::string look = "awk '{ print $7, $16 }' " + counters + " >> $HERE/counts; ";
    const Json report =
        json(run("dd if=/dev/zero of=$DIR/f bs=4k count=100 conv=fsync; " + look +
                     "dd if=/dev/zero of=$DIR/f bs=4k count=100 oflag=direct,dsync conv=notrunc; " + look,
                 {"--baseline", "file_system=xfs", "--variant", "file_system=ext4", "--set",
                  "volume_size=320MiB", "--set", "rounds=1"}));
    if (first_of(report, 0)["variant"]["volume"]["flush_excess"] > 0)
        return;  // this kernel cannot pass FUSE through
    std::istringstream counts(read_file(home / "counts"));
    for (std::array<int, 4> read{}; counts >> read[0] >> read[1] >> read[2] >> read[3];) {
        const int flushes = read[3] - read[1];
        CHECK(flushes >= 100);
        // The data are 800 sectors, and each commit would add at least 16.
        CHECK(read[2] - read[0] < 1400);
    }
}

TEST_CASE_METHOD(OwnCommandBench,
                 "where flushes cost more in an image, a range between file systems allows for it",
                 "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "btrfs", .mebibytes = 1500});
    target = disk.path();
    const Json cell = first_of(json(run("dd if=/dev/zero of=$DIR/f bs=4k count=100 oflag=dsync",
                                        {"--baseline", "file_system=ext4", "--variant", "file_system=xfs",
                                         "--set", "volume_size=320MiB"})),
                               0);
    CHECK(flagged(cell, "image_flushed"));
    CHECK(cell["high"].get<double>() >
          cell["ratio"].get<double>() / (1 - cell["baseline"]["volume"]["flush_excess"].get<double>()));
    CHECK(cell["verdict"] != "same");
}
