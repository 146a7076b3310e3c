// O_DIRECT that is refused, or taken and then buffered.

#include "fsshare/host/device.hpp"
#include "fsshare/io/transfer.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/os/sysfs.hpp"
#include "support/disk.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

File new_direct_file(const Disk& disk) {
    return File::open(disk.path() + "/file", O_RDWR | O_CREAT | O_DIRECT, 0600);
}

}  // namespace

TEST_CASE_METHOD(Workbench,
                 "direct writes are flagged where they fill holes without extents, and only there") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const auto [type, preallocate] = GENERATE(table<std::string, std::string>(
        {{"ext3", "none"}, {"ext4", "none"}, {"ext4", "all"}, {"xfs", "none"}, {"xfs", "all"}}));
    CAPTURE(type, preallocate);
    const Disk disk({.type = type});
    target = disk.path();
    use_tables(table_of("write") + table_of("read"));
    const Json tables =
        json(run_arguments({"--set", "direct=both", "--set", "write_access=sequential,shuffled", "--set",
                            "preallocate=" + preallocate}))["tables"];
    CHECK_FALSE(flagged(tables[0]["cells"][0], "not_direct"));
    CHECK(flagged(tables[0]["cells"][1], "not_direct") == (type == "ext3"));
    for (const Json& read : tables[1]["cells"]) CHECK_FALSE(flagged(read, "not_direct"));

    SKIP_UNLESS(!io_uring_obstacle(8), "io_uring is not allowed")
    const Json queued = first_cell({"--set", "direct=write", "--set", "engine=io_uring", "--set", "depth=8"});
    CHECK(flagged(queued, "not_direct") == (type == "ext3"));
}

TEST_CASE_METHOD(Workbench, "direct calls that leave their data in the page cache are flagged") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mount = "data=journal"});
    target = disk.path();
    use_tables(table_of("write") + table_of("read"));
    // Before Linux 6.1, statx does not give away that these calls are buffered.
    trace({"-e", "trace=statx", "-e", "inject=statx:error=ENOSYS"});
    const Json report = json(run_arguments({"--set", "direct=none,both"}));
    for (const Json& table : report["tables"]) {
        CHECK_FALSE(flagged(table["cells"][0], "not_direct"));
        CHECK(flagged(table["cells"][1], "not_direct"));
    }
}

TEST_CASE("a write that btrfs buffers is found out, though it leaves nothing in the page cache") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "btrfs", .mount = "nodatasum"});
    // Without checksums, every kernel buffers the misaligned write and none the aligned one.
    const std::size_t misalignment = GENERATE(0U, 512U);
    const Mapping memory(page_size() * 2);
    CHECK(write_passes_through_cache(new_direct_file(disk),
                                     memory.bytes().subspan(misalignment, page_size().count)) ==
          (misalignment > 0));
}

TEST_CASE_METHOD(Workbench, "direct writes on btrfs are flagged if this kernel buffers them") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.type = "btrfs", .mount = GENERATE("datasum", "nodatasum")});
    target = disk.path();
    use_tables(table_of("write"));
    const bool buffers = write_passes_through_cache(new_direct_file(disk), Mapping(page_size()).bytes());
    CHECK(flagged(first_cell({"--set", "direct=write"}), "not_direct") == buffers);
}

TEST_CASE("on btrfs, O_DIRECT is aligned to each sector size that this kernel can mount") {
    SKIP_UNLESS(can_mount(), mount_reason)
    std::vector<std::uint64_t> sizes = read_numbers("/sys/fs/btrfs/features/supported_sectorsizes");
    if (sizes.empty()) sizes = {page_size().count};
    for (const std::uint64_t size : sizes) {
        const Disk disk({.type = "btrfs", .mkfs = {"--sectorsize", std::to_string(size)}});
        CHECK(direct_alignment(new_direct_file(disk)) == Bytes{size});
    }
}

TEST_CASE_METHOD(Workbench, "O_DIRECT that opens but moves no data costs only the cells that need it") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Mounted pool({"mergerfs", "-o", "minfreespace=1M", target});
    target = pool.path();
    const Json cells = json(run_arguments({"--set", "direct=none,read,write"}))["tables"][0]["cells"];
    CHECK(cells[0]["ratio"] > 0);
    // Which direction works depends on the version of mergerfs.
    for (const auto& [cell, direction] : {std::pair{cells[1], "reading"}, {cells[2], "writing"}}) {
        if (cell["ratio"].is_null()) CHECK_THAT(cell["reason"].get<std::string>(), has(direction));
    }
    CHECK(names_in(target).empty());
}
