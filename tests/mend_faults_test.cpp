// Whatever happens while `mend` runs, nothing is lost.

#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <future>

#include "fsshare/os/clock.hpp"
#include "support/mending.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

DiskOptions failing_disk(const std::string& type) {
    return {.type = type,
            .mebibytes = 320,
            .modelled = true,
            .seek_microseconds = 200,
            .megabytes_per_second = 400};
}

/// Those of both ways to mend, and with last blocks that are partly used.
void fill_for_faults(const MendingBench& on) {
    on.prepare("rm -rf d");
    on.tangle("d", 3, 1_MiB);
    on.scatter("d/mails", 40);
}

/// A swap of names that a power cut interrupts leaves both files.
void remove_spare_copies(const MendingBench& on) {
    on.prepare("find d -name '.fsshare-mend-*' -delete");
}

/// The inode and ctime must stay too, unless a copy takes the file's place.
std::string fields_to_keep(const std::string& type) {
    return type == "ext3" ? "" : "%i %C@";
}

enum class Writing : std::uint8_t { buffered, direct, mapped };

/// Overwrites seeded blocks until it is told to stop, and returns what the file must then hold.
std::string write_until(const std::atomic<bool>& stop, const std::string& path, Writing how,
                        std::string expected) {
    const File file = File::open(path, O_RDWR | (how == Writing::direct ? O_DIRECT : 0));
    const Mapping block(4_KiB);
    auto* const text = reinterpret_cast<char*>(block.bytes().data());
    auto* const mapped = static_cast<char*>(
        ::mmap(nullptr, expected.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0));
    for (std::uint64_t turn = 0; !stop; ++turn) {
        const std::size_t at = (Seed(7) / turn).below(expected.size() / 4096) * 4096;
        seeded_data(Seed(8) / turn, 4_KiB).copy(text, 4096);
        expected.replace(at, 4096, text, 4096);
        if (how == Writing::mapped) {
            std::copy_n(text, 4096, mapped + at);
        } else if (::pwrite(file.descriptor(), text, 4096, static_cast<off_t>(at)) != 4096) {
            throw std::runtime_error("a write failed");
        }
        if (turn % 4 == 0) file.sync();
        pause_for(Seconds(0.01));
    }
    ::munmap(mapped, expected.size());
    file.sync();
    return expected;
}

}  // namespace

TEST_CASE("every write that is made during the mending survives", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs", "btrfs");
    const Writing how = GENERATE(Writing::buffered, Writing::direct, Writing::mapped);
    CAPTURE(type, how);
    MendingBench on({.type = type});
    on.tangle("d", 1, 12_MiB);
    std::atomic<bool> stop = false;
    auto writer = std::async(std::launch::async, write_until, std::cref(stop), on.at("d/f0"), how,
                             contents_of(on.at("d/f0")));
    const Outcome outcome = Process(on.call({"d", "--rate", "24MiB"}), on.disk.path()).wait();
    stop = true;
    const std::string expected = writer.get();
    INFO(outcome.out);
    CHECK(outcome.status == 0);
    CHECK(Json::parse(outcome.out)["summary"]["moved_bytes"] > 0);
    CHECK(on.disk.is_sound_after_a_restart());
    CHECK((contents_of(on.at("d/f0")) == expected));
}

TEST_CASE("a signal at any moment loses nothing and leaves nothing", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs", "btrfs", "ext3");
    MendingBench on(failing_disk(type));
    for (int moment = 0; moment < 6; ++moment) {
        CAPTURE(type, moment);
        fill_for_faults(on);
        const std::string identity = on.identity("d", fields_to_keep(type));
        Process mending(on.call({"d", "--copy", "--rate", "10MiB"}), on.disk.path());
        pause_for(Seconds(0.1) * (moment + 1));
        mending.signal(moment == 2 ? SIGINT : SIGKILL);
        CHECK(mending.wait().status <= 0);
        wait_for([&] { return on.shell("find d -name '.fsshare*' | grep -q .").status != 0; });
        CHECK(on.identity("d", fields_to_keep(type)) == identity);
    }
    CHECK(on.disk.is_sound_after_a_restart());
}

TEST_CASE("a power cut, a read error or a write error at any moment loses nothing", "[slow]") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const DiskOptions options =
        GENERATE(failing_disk("ext4"), failing_disk("xfs"), failing_disk("btrfs"), failing_disk("ext3"));
    const auto [fault, moments, most_spared] = GENERATE(table<std::string, std::uint64_t, std::uint64_t>(
        {{"cut", 10, 50}, {"read", 3, 120}, {"write", 4, 12}}));
    MendingBench on(options);
    int failures = 0;
    for (std::uint64_t moment = 0; moment < moments; ++moment) {
        const std::uint64_t spared = (moment * most_spared + (Seed(1) / moment).below(most_spared)) / moments;
        CAPTURE(options.type, fault, spared);
        fill_for_faults(on);
        const std::string identity = on.identity("d", fields_to_keep(options.type));
        on.prepare(
            "sync -f . && find d -type f -exec dd if={} iflag=nocache,noatime count=0 status=none ';'");
        on.disk.fail(fmt::format("{} {}", fault, spared));
        const Outcome outcome = Process(on.call({"d", "--copy"}), on.disk.path()).wait();
        INFO(outcome.out << outcome.err);
        CHECK((outcome.status == 0 || outcome.status == 1));
        failures += outcome.status;
        // After a mere error the kernel lives on, and so does the disk.
        if (fault != "cut") on.disk.fail("none");
        CHECK(on.disk.is_sound_after_a_restart());
        remove_spare_copies(on);
        CHECK(on.identity("d", fields_to_keep(options.type)) == identity);
    }
    CAPTURE(options.type, fault, failures);
    CHECK(failures > 0);
}

TEST_CASE(
    "if ext4 cannot write the new blocks, the old ones stay or return, with what was written meanwhile") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const MendingBench on(failing_disk("ext4"));
    on.tangle("d", 1, 12_MiB);
    const std::vector<Extent> before = extents_at(on.at("d/f0"));
    const File file = File::open(on.at("d/f0"), O_RDWR);
    Process mending(on.call({"d", "--rate", "4MiB"}), on.disk.path());
    wait_for([&] { return FiemapReader(false).extents_of(file).size() < before.size(); });
    // The donor was filled before such a record.
    const bool is_written_to = GENERATE(false, true);
    if (is_written_to) {
        REQUIRE(::pwrite(file.descriptor(), "record", 6, 10'000'000) == 6);
        file.sync();
    }
    const std::string expected = contents_of(on.at("d/f0"));
    on.disk.fail("write");
    const Outcome outcome = mending.wait();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, has("Input/output error"));
    on.disk.fail("none");
    if (!is_written_to) CHECK(FiemapReader(false).extents_of(file) == before);
    file.advise(POSIX_FADV_DONTNEED);
    CHECK((contents_of(on.at("d/f0")) == expected));
}

TEST_CASE("a disk that another program fills meanwhile loses nothing") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext4", "xfs", "btrfs", "ext3");
    CAPTURE(type);
    MendingBench on({.type = type, .mebibytes = 320});
    fill_for_faults(on);
    static_cast<void>(on.shell("fallocate -l $(($(df -B1 --output=avail . | tail -1) - 20000000)) filler"));
    const std::string identity = on.identity("d", fields_to_keep(type));
    Process mending(on.call({"d", "--copy", "--rate", "3MiB"}), on.disk.path());
    pause_for(Seconds(0.1));
    CHECK(on.shell("cat /dev/zero > rest").status != 0);
    const Outcome outcome = mending.wait();
    INFO(outcome.out);
    CHECK(outcome.status == 0);
    CHECK(on.disk.is_sound_after_a_restart());
    CHECK(on.identity("d", fields_to_keep(type)) == identity);
}
