#include <regex>

#include "support/layouts.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Builds images without root, by mke2fs -d and debugfs.
struct ImageBench : Workbench {
    void make(const std::string& name, const Words& options, const std::string& size = "32M") const {
        must_run(Words{"mke2fs", "-q", "-F", "-d", target} + options + Words{home / name, size});
    }

    void debugfs(const std::string& commands) const {
        write_file(home / "commands", commands + "\n");
        must_run({"debugfs", "-w", "-f", home / "commands", home / "image"});
    }

    [[nodiscard]] std::uint64_t number_from(const Words& tool, const std::string& pattern) const {
        const std::string text = must_run(tool + Words{home / "image"});
        std::smatch match;
        REQUIRE(std::regex_search(text, match, std::regex(pattern)));
        return std::stoull(match.str(1), nullptr, 0);
    }

    void overwrite(std::uint64_t offset, std::uint64_t size) const {
        write_at(File::open(home / "image", O_WRONLY), {offset}, {size});
    }

    /// A disk with 16 MiB partitions; those that are named get the image of that name.
    void partition(const std::string& label, const Words& contents) const {
        std::string script = "truncate -s 64M disk && printf 'label: " + label + "\\n";
        std::string copies;
        for (std::size_t index = 0; index < contents.size(); ++index) {
            const std::string start = std::to_string(1 + 16 * index);
            script += start + "MiB,16MiB\\n";
            if (!contents[index].empty()) {
                copies += " && dd conv=notrunc bs=1M of=disk seek=" + start + " if=" + contents[index];
            }
        }
        must_run({"sh", "-c", "cd \"$0\" && " + script + "' | sfdisk -q disk" + copies, home.path()});
    }

    const Words scan{"layout", "--image", "image"};
};

}  // namespace

TEST_CASE_METHOD(ImageBench, "every kind of image gives its files and free space, without root and unchanged",
                 "[threads]") {
    const Words options = GENERATE(
        Words{"-t", "ext2", "-b", "1024"}, Words{"-t", "ext3", "-b", "2048"},
        Words{"-t", "ext4", "-b", "4096"}, Words{"-t", "ext4", "-b", "4096", "-O", "bigalloc", "-C", "16384"},
        Words{"-t", "ext4", "-b", "1024", "-I", "256", "-O", "inline_data,quota,project,orphan_file"});
    CAPTURE(options);
    populate(target, 0);
    make("image", options, "64M");
    const std::uint64_t block = number_from({"dumpe2fs", "-h"}, R"(Block size: +(\d+))");
    const std::uint64_t free = number_from({"dumpe2fs", "-h"}, R"(Free blocks: +(\d+))");
    const std::uint64_t second_block = number_from({"debugfs", "-R", "bmap /sub/b 1"}, R"((\d+))");
    must_run({"mv", home / "image", home / "image?offset=1"});
    const std::string before = must_run({"cksum", home / "image?offset=1"});

    drop_privileges();
    const Json layout = json({"layout", "--image", "image?offset=1", "--extents"});
    auto files = by_path(layout);
    CHECK(layout["source"] == "ext2fs");
    CHECK(paths_in(layout) == populated());
    CHECK(layout["warnings"] == Json::array());
    CHECK(layout["free_space"]["bytes"] == free * block);
    CHECK(files["/sub/b"]["extents"][0]["physical"] == (second_block - 1) * block);
    CHECK(files["/sub.sparse"]["extents"].back()["logical"] >= (5_GiB).count);
    CHECK(files["/comb"]["extents"].size() >= 2500);
    CHECK(files["/sub/deep/tiny \xff"]["fragments"] == 1);
    CHECK(files["/empty"]["fragments"] == 0);
    CHECK(must_run({"cksum", home / "image?offset=1"}) == before);
}

TEST_CASE_METHOD(ImageBench, "blocks of 64 KiB and unwritten extents are read") {
    write_file(target + "/f", std::string(100'000, 'x'));
    make("image", {"-t", "ext4", "-b", "65536", "-O", "^has_journal"});
    debugfs("fallocate /f 2 5");
    const Json layout = json(scan + Words{"--extents"});
    CHECK(layout["files"][0]["extents"].back()["flags"] == Json::array({"unwritten"}));
    CHECK(layout["summary"]["past_end_bytes"] == 4 * 65536);
}

TEST_CASE_METHOD(ImageBench, "the ext partition is found, and asked for only if there are several") {
    const std::string label = GENERATE("dos", "gpt");
    write_file(target + "/first", "x");
    make("one", {"-t", "ext4"}, "16M");
    write_file(target + "/second", "x");
    make("two", {"-t", "ext2"}, "16M");
    const Words disk{"layout", "--image", "disk"};
    SECTION("one") {
        partition(label, {"", "one"});
        CHECK(json(disk + Words{"--extents"})["files"] ==
              json({"layout", "--image", "one", "--extents"})["files"]);
        CHECK_THAT(expect(2, disk + Words{"--partition", "1"}).err,
                   has("no ext2, ext3 or ext4 file system in partition 1"));
        must_run({"truncate", "-s", GENERATE("10M", "20M"), home / "disk"});
        CHECK_THAT(expect(2, disk).err, has("truncated"));
    }
    SECTION("several") {
        partition(label, {"one", "", "two"});
        CHECK_THAT(expect(2, disk).err, has("1 (ext4, 16 MiB) and 3 (ext2, 16 MiB)") && has("--partition"));
        CHECK(paths_in(json(disk + Words{"--partition", "3"})) == Words{"/first", "/second"});
        CHECK_THAT(expect(2, disk + Words{"--partition", "4"}).err, has("has no partition 4"));
        CHECK_THAT(expect(2, {"layout", "--image", "one", "--partition", "1"}).err,
                   has("without partitions"));
        must_run({"truncate", "-s", "33M", home / "disk"});
        CHECK_THAT(expect(2, disk).err, has("truncated"));
    }
}

TEST_CASE_METHOD(ImageBench, "an image that cannot be trusted says why") {
    must_run({"mkdir", target + "/dir"});
    write_file(target + "/dir/f", std::string(5000, 'x'));
    write_file(target + "/good", "x");
    make("image", {"-t", "ext4", "-b", "4096"});
    const auto skipped = [this] {
        const Json layout = json(scan, 1);
        CHECK(by_path(layout).contains("/good"));
        return layout["skipped"][0]["path"].get<std::string>() + " " +
               layout["skipped"][0]["reason"].get<std::string>();
    };
    SECTION("a journal that needs recovery") {
        debugfs("feature needs_recovery");
        CHECK_THAT(expect(0, scan).err, has("journal needs recovery"));
        CHECK(json(scan)["summary"]["files"] == 2);
    }
    SECTION("truncated") {
        must_run({"truncate", "-s", GENERATE("2K", "31M"), home / "image"});
        CHECK_THAT(expect(2, scan).err, has("is truncated") && has("copy it again"));
    }
    SECTION("compressed") {
        must_run({"xz", "-0", home / "image"});
        CHECK_THAT(expect(2, {"layout", "--image", "image.xz"}).err, has("unpack it first"));
    }
    SECTION("a damaged superblock") {
        overwrite(1024, 50);
        CHECK_THAT(expect(2, scan).err, has("e2fsck"));
    }
    SECTION("a damaged inode") {
        const Words where{"debugfs", "-R", "imap /dir/f"};
        overwrite(
            number_from(where, R"(at block (\d+))") * 4096 + number_from(where, R"(offset (0x\w+))") + 4, 4);
        CHECK_THAT(skipped(), has("/dir/f Damaged") && has("checksum"));
    }
    SECTION("an extent outside the file system") {
        debugfs("set_inode_field /dir/f block[5] 4000000");
        CHECK_THAT(skipped(), has("/dir/f") && has("outside"));
    }
    SECTION("a name whose inode is gone") {
        debugfs("clri /dir/f");
        CHECK_THAT(skipped(), has("/dir/f") && has("not in use"));
    }
    SECTION("a cycle of directories") {
        debugfs("link /dir /dir/again");
        CHECK_THAT(skipped(), has("/dir/again") && has("cycle"));
    }
    SECTION("a file without a name") {
        debugfs("unlink /dir/f");
        CHECK(json(scan)["warnings"][0]["code"] == "unnamed");
        CHECK(paths_in(json(scan)).back().starts_with("<"));
    }
    SECTION("damaged bitmaps") {
        overwrite(number_from({"dumpe2fs"}, R"(Block bitmap at (\d+))") * 4096 + 500, 4);
        CHECK(json(scan)["free_space"].is_null());
    }
}
