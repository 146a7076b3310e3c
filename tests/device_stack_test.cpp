// LVM, LUKS and md, on trees laid out as sysfs lays them out.

#include <filesystem>

#include "fsshare/host/activity.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

class BlockTree {
public:
    BlockTree() {
        for (const std::string disk : {"sda", "sdb"}) {
            add(disk);
            for (const char* number : {"1", "2"}) {
                const std::string partition = std::string(disk).append("/").append(disk).append(number);
                add(partition);
                set(partition + "/partition", number);
            }
            set(disk + "/queue/iostats", "1");
        }
    }

    void set(const std::string& file, const std::string& content) const {
        std::filesystem::create_directories(std::filesystem::path(root_ / file).parent_path());
        write_file(root_ / file, content + "\n");
    }

    /// As before Linux 6.5, it denies keeping statistics.
    void add_volume(const std::string& name, const Words& slaves, const std::string& uuid = "LVM-x") const {
        add(name);
        set(name + "/queue/iostats", "0");
        set(name + (name.starts_with("md") ? "/md/level" : "/dm/uuid"), uuid);
        for (const std::string& slave : slaves) {
            link(name + "/slaves", slave);
            link(slave + "/holders", name);
        }
    }

    void wrote(const Words& nodes, Bytes bytes, int in_flight = 0) const {
        for (const std::string& node : nodes) {
            set(node + "/stat", "0 0 0 0 0 0 " + std::to_string(bytes.count / 512) + " 0 " +
                                    std::to_string(in_flight) + " 0 0");
        }
    }

    [[nodiscard]] DeviceMonitor monitor(const Words& nodes) const {
        Device device;
        for (const std::string& node : nodes)
            device.nodes.push_back(std::filesystem::canonical(root_ / node));
        return DeviceMonitor(device);
    }

    [[nodiscard]] Bytes written_with_neighbours(const Words& nodes) const {
        return monitor(nodes).disk_activity().value_or(DeviceActivity{}).written;
    }

    [[nodiscard]] std::optional<bool> quiet(const std::string& node) const {
        return monitor({node}).wait_until_quiet(Seconds(0.001), Seconds(0.01));
    }

private:
    void add(const std::string& node) const { wrote({node}, 0_MiB); }

    void link(const std::string& folder, const std::string& node) const {
        std::filesystem::create_directories(root_ / folder);
        std::filesystem::create_symlink(root_ / node,
                                        root_ / folder / std::filesystem::path(node).filename());
    }

    TempDir root_;
};

}  // namespace

TEST_CASE_METHOD(BlockTree, "statistics that are switched off are believed of a disk, but not of a volume") {
    add_volume("dm-0", {"sda/sda2"});
    wrote({"dm-0"}, 8_MiB);
    set("sda/queue/iostats", "0");
    CHECK(monitor({"dm-0"}).activity().value_or(DeviceActivity{}).written == 8_MiB);
    CHECK(written_with_neighbours({"dm-0"}) == 8_MiB);
    CHECK_FALSE(monitor({"dm-0"}).surely_counts());
    CHECK_FALSE(monitor({"sda/sda1"}).activity());
    CHECK_FALSE(quiet("sda/sda1").has_value());
    CHECK(monitor({"sdb/sdb1"}).surely_counts());
}

TEST_CASE_METHOD(BlockTree, "under LVM on LUKS, the disk's own counters show every neighbour") {
    add_volume("dm-0", {"sda/sda2"}, "CRYPT-LUKS2-x");
    add_volume("dm-1", {"dm-0"});
    add_volume("dm-2", {"dm-0"});
    wrote({"dm-1"}, 8_MiB);
    wrote({"sda"}, 11_MiB);
    wrote({"sdb"}, 50_MiB, 1);
    CHECK(written_with_neighbours({"dm-1"}) == 11_MiB);
    CHECK(written_with_neighbours({"dm-1", "dm-2"}) == 11_MiB);
    CHECK(quiet("dm-1") == true);
    wrote({GENERATE("sda", "dm-1")}, 11_MiB, 1);
    CHECK(quiet("dm-1") == false);
}

TEST_CASE_METHOD(BlockTree, "a mirror's copies are no stranger's, but other volumes and partitions are") {
    add_volume("md0", {"sda/sda2", "sdb/sdb2"});
    add_volume("dm-0", {"md0"});
    add_volume("dm-1", {"md0"});
    wrote({"dm-0", "md0", "sda/sda2", "sdb/sdb2", "sda", "sdb"}, 8_MiB);
    CHECK(written_with_neighbours({"dm-0"}) == 8_MiB);
    wrote({"dm-1"}, 2_MiB);
    wrote({"sdb/sdb1"}, 1_MiB);
    CHECK(written_with_neighbours({"dm-0"}) == 11_MiB);
    CHECK(quiet("dm-0") == true);
    wrote({"sdb"}, 11_MiB, 1);
    CHECK(quiet("dm-0") == false);
}

TEST_CASE_METHOD(BlockTree, "a partition of a RAID of whole disks has the other partitions for neighbours") {
    add_volume("md0", {"sda", "sdb"});
    for (const std::string partition : {"md0/md0p1", "md0/md0p2"}) set(partition + "/partition", "1");
    wrote({"md0/md0p1"}, 8_MiB);
    wrote({"md0/md0p2"}, 1_MiB);
    wrote({"md0", "sda", "sdb"}, 9_MiB);
    CHECK(written_with_neighbours({"md0/md0p1"}) == 9_MiB);
}

TEST_CASE_METHOD(BlockTree, "what a layer writes for its own needs is no stranger's") {
    SECTION("a thin pool's metadata") {
        add_volume("dm-1", {"sda/sda2"}, "LVM-x-tmeta");
        add_volume("dm-2", {"sda/sda2"}, "LVM-x-tdata");
        add_volume("dm-3", {"dm-1", "dm-2"}, "LVM-x-tpool");
        add_volume("dm-0", {"dm-3"});
        wrote({"dm-1", "dm-2", "dm-3"}, 8_MiB);
    }
    SECTION("a snapshot's old data") {
        add_volume("dm-1", {"sda/sda2"}, "LVM-x-real");
        add_volume("dm-2", {"sda/sda2"}, "LVM-x-cow");
        add_volume("dm-3", {"dm-1", "dm-2"});
        add_volume("dm-0", {"dm-1"});
        wrote({"dm-1", "dm-2"}, 8_MiB);
    }
    SECTION("the journal of dm-integrity") {
        add_volume("dm-0", {"sda/sda2"}, "CRYPT-INTEGRITY-x");
    }
    add_volume("dm-9", {"sda/sda2"});
    wrote({"dm-0"}, 8_MiB);
    wrote({"dm-9"}, 1_MiB);
    wrote({"sda/sda2", "sda"}, 17_MiB);
    CHECK(written_with_neighbours({"dm-0"}) == 9_MiB);
}
