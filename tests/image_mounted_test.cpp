#include "fsshare/layout/read_order.hpp"
#include "fsshare/layout/scan.hpp"
#include "support/disk.hpp"
#include "support/image_bench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Directories of one block, of several, and small enough for an inode, with names that hash differently if
/// `char` is signed.
void fill_directories(const std::string& root) {
    for (const int count : {3, 20, 600}) {
        const std::string directory = root + "/" + std::to_string(count);
        must_run({"mkdir", "-p", directory + "/sub"});
        for (int file = 0; file < count; ++file) {
            write_file(directory + (file % 7 == 6 ? "/sub/a-long-start-" : "/\xc3\xa9") +
                           std::to_string(file * 37 % 601),
                       std::string(5000, 'x'));
        }
        write_file(directory + "/sub.x", std::string(5000, 'x'));
    }
}

/// Their order is what matters, as the two sources number different kinds of entries.
Words paths_by(const Layout& layout, ReadOrder order, const std::string& root = "") {
    Words paths;
    for (const std::uint32_t file : files_in(order, layout))
        paths.emplace_back(layout.files[file].path.substr(root.size()));
    return paths;
}

}  // namespace

TEST_CASE_METHOD(ImageBench, "an image is read in the orders that the kernel gives") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const auto [features, change] = GENERATE(table<std::string, std::string>({
        {"dir_index", ""},
        {"^dir_index", ""},
        {"inline_data", ""},
        {"^metadata_csum", "ssv def_hash_version tea\nssv flags 2"},
        {"dir_index", "ssv def_hash_version legacy"},
    }));
    CAPTURE(features, change);
    // mke2fs makes no indexes, so these are directories of several blocks without one.
    fill_directories(target);
    make("image", {"-t", "ext4", "-b", "1024", "-I", "256", "-O", features});
    const Words mount{"mount", "-o", "loop", home / "image"};
    const auto fill = [&mount](const std::string& name) {
        const Mounted mounted(mount);
        fill_directories(mounted.path() + name);
    };
    // An index keeps the hash that it was made with.
    if (change.ends_with("legacy")) fill("/earlier");
    debugfs(change);
    fill("/later");

    std::optional<Mounted> mounted(mount);
    const std::string root = mounted->path();
    const Json live_report = json({"layout", root});
    const Layout live = scan_paths({root}, {});
    mounted.reset();
    const Layout image = scan_image(home / "image", std::nullopt);
    for (const ReadOrder order : read_orders) {
        CAPTURE(name_of(order));
        CHECK((paths_by(image, order) == paths_by(live, order, root)));
    }
    CHECK(json(scan)["read_orders"] == live_report["read_orders"]);
}

TEST_CASE_METHOD(ImageBench, "a copy of a frozen file system tells of the file that was deleted while open") {
    SKIP_UNLESS(can_mount(), mount_reason)
    const Disk disk({.mebibytes = 32, .mkfs = {"-O", GENERATE("orphan_file", "^orphan_file")}});
    const File open = File::open(disk.path() + "/open", O_WRONLY | O_CREAT, 0644);
    write_at(open, {}, 3_MiB);
    write_file(disk.path() + "/closed", "x");
    must_run({"sh", "-ec",
              R"(cd "$0"; sync -f .; rm open closed; fsfreeze -f .; cp "$1" "$2" || :; fsfreeze -u .)",
              disk.path(), disk.image(), home / "image"});
    CHECK_THAT(expect(0, scan).err, has("1 file that was deleted while open and still holds 3 MiB"));
}
