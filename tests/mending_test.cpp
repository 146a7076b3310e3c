// The commands that `layout` advises are run, on each file system.

#include <sys/stat.h>

#include "fsshare/base/encoding.hpp"
#include "support/disk.hpp"
#include "support/layouts.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// All that mending must leave as it is.
std::string identity_of(const std::string& path) {
    return must_run({"stat", "-c", "%u %g %a %s %Y", path}) +
           must_run({"sh", "-c", R"(sha1sum < "$0")", path});
}

Bytes allocated_to(const std::string& path) {
    return sector * static_cast<std::uint64_t>(File::open(path, O_RDONLY).status().st_blocks);
}

TEST_CASE_METHOD(Workbench, "a fresh copy of small and large files is not called scattered") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const std::string type = GENERATE("ext3", "ext4", "xfs", "btrfs");
    CAPTURE(type);
    const Disk disk({.type = type, .mebibytes = 2000});
    const std::string tree = disk.path() + "/tree";
    must_run({"mkdir", tree});
    for (unsigned file = 0; file < 200; ++file) {
        write_file(tree + "/" + std::to_string(1000 + file),
                   std::string((file % 2 == 0 ? 32_KiB : 256_KiB).count, 'x'));
    }
    CHECK_THAT(expect(0, {"layout", tree, "--sync"}).out, has("Reading all files") && !has("scattered"));
}

TEST_CASE_METHOD(Workbench, "a remedy minds the file's flags") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = GENERATE("xfs", "btrfs")});
    const std::string path = disk.path() + "/f";
    const bool on_xfs = json({"layout", disk.path()})["volumes"][0]["type"] == "xfs";
    write_file(path, "");
    must_run(on_xfs ? Words{"xfs_io", "-c", "chattr +f", path} : Words{"chattr", "+C", path});
    write_in_pieces(path, disk.device(), on_xfs ? 64_KiB : 256_KiB);
    must_run({"chattr", "+i", path});
    const Json remedy = json({"layout", path, "--out", "s"})["remedies"].at(0);
    CHECK(json({"report", "s"})["remedies"].at(0) == remedy);
    CHECK_THAT(remedy["cautions"].dump(), has("immutable"));
    must_run({"chattr", "-i", path});
    must_run({"sh", "-c", remedy["command"]});
    CHECK(json({"layout", path})["summary"]["fragments"] < 20);
    if (!on_xfs) CHECK_THAT(must_run({"lsattr", "-l", path}), has("No_COW"));
}

}  // namespace

TEST_CASE_METHOD(Workbench,
                 "the advised command mends the file, and keeps its content, owner, mode and holes") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const auto [options, tool] = GENERATE(table<DiskOptions, std::string>({
        {DiskOptions{.type = "ext4"}, "e4defrag"},
        {DiskOptions{.type = "ext4", .mount = "data=journal"}, "(f="},
        {DiskOptions{.type = "ext4", .mkfs = {"-O", "bigalloc"}}, "(f="},
        {DiskOptions{.type = "ext4", .mkfs = {"-O", "^extent,^64bit"}}, "(f="},
        {DiskOptions{.type = "ext3"}, "(f="},
        {DiskOptions{.type = "xfs"}, "xfs_fsr"},
        {DiskOptions{.type = "btrfs"}, "btrfs"},
    }));
    const auto [name, stride] = GENERATE(
        table<std::string, Bytes>({{"-it's $HOME; a \"file\"", 64_KiB}, {"caf\xE9\n`sparse`%s", 256_KiB}}));
    const Disk disk(options);
    const std::string path = disk.path() + "/" + name;
    write_in_pieces(path, disk.device(), stride);
    must_run({"sh", "-c", R"(truncate -s +64M "$0" && chown 12:34 "$0" && chmod 2751 "$0")", path});
    const std::string identity = identity_of(path);
    const Bytes allocated = allocated_to(path);
    const Words scan = command({"layout", "--format", "json", "--sync", "--", name});
    const Json before = Json::parse(Process(scan, disk.path()).wait().out);
    INFO(options.type << " " << options.mount << " " << before["remedies"].dump());
    REQUIRE(before["remedies"].size() == 1);
    const std::string remedy = before["remedies"][0]["command"];
    CHECK(remedy.starts_with(stride == 64_KiB ? tool : "(f="));
    CHECK(printable(remedy) == remedy);

    REQUIRE(Process({"sh", "-c", remedy}, disk.path()).wait().status == 0);
    CHECK(Json::parse(Process(scan, disk.path()).wait().out)["summary"]["fragments"].get<int>() * 5 <
          before["summary"]["fragments"].get<int>());
    CHECK(identity_of(path) == identity);
    CHECK(allocated_to(path) < allocated + 512_KiB);
    CHECK(names_in(disk.path()) == Words{name});
}

TEST_CASE_METHOD(Workbench, "a copy that cannot be finished leaves the file as it was, and nothing else") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = "ext3"});
    const std::string path = disk.path() + "/f";
    write_in_pieces(path, disk.device());
    const std::string identity = identity_of(path) + must_run({"stat", "-c", "%i", path});
    const std::string remedy = json({"layout", path})["remedies"].at(0)["command"];
    must_run({"chmod", "777", disk.path()});
    const Words hindered = GENERATE(Words{"prlimit", "--fsize=100000"},
                                    Words{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
    CHECK(Process(hindered + Words{"sh", "-c", remedy}).wait().status != 0);
    CHECK(identity_of(path) + must_run({"stat", "-c", "%i", path}) == identity);
    CHECK(names_in(disk.path()) == Words{"f"});
}

TEST_CASE_METHOD(Workbench,
                 "a remedy says when it breaks hard links or unshares blocks, also from a snapshot") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const Disk disk({.type = "xfs"});
    write_in_pieces(disk.path() + "/f", disk.device(), 256_KiB);
    must_run({"sh", "-c", R"(cd "$0" && ln f link && cp --reflink=always f twin && sync -f .)", disk.path()});
    const Json remedies = json({"layout", disk.path() + "/f", "--out", "s"})["remedies"];
    CHECK_THAT(remedies.at(0)["cautions"].dump(), has("breaks its hard links") && has("unshares"));
    CHECK(json({"report", "s"})["remedies"] == remedies);
    CHECK_THAT(expect(0, {"report", "s", "--format", "csv"}).out, has("breaks its hard links"));
}
