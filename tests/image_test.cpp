#include "support/image_bench.hpp"

using namespace fsshare;
using namespace fsshare::test;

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

TEST_CASE_METHOD(ImageBench, "blocks that an image maps more than once count as shared") {
    for (const char* name : {"/a", "/b", "/c"}) write_file(target + name, std::string((16_KiB).count, 'x'));
    make("image", {"-t", "ext4", "-b", "4096"});
    const std::uint64_t start = number_from({"debugfs", "-R", "bmap /a 0"}, R"((\d+))");
    // The second block of /a becomes the first and the last of /b, too.
    debugfs("bmap /b 0 " + std::to_string(start + 1) + "\nbmap /b 3 " + std::to_string(start + 1));
    const Json before = json(scan);
    debugfs("feature shared_blocks");
    const Json layout = json(scan + Words{"--extents"});
    CHECK(layout["summary"]["shared_bytes"] == 3 * 4096);
    CHECK(layout["summary"]["fragments"] == before["summary"]["fragments"]);
    CHECK(layout["read_orders"] == before["read_orders"]);
    CHECK(warned(layout, "shared_blocks"));
    CHECK(layout["remedies"].empty());
    const Json extents = by_path(layout)["/a"]["extents"];
    REQUIRE(extents.size() == 3);
    CHECK(extents[1]["flags"] == Json::array({"shared"}));
    CHECK(extents[1]["physical"] == (start + 1) * 4096);
    CHECK(extents[2]["flags"].empty());
    CHECK(json(scan + Words{"--exclude", "b"})["summary"]["shared_bytes"] == 4096);
}

TEST_CASE_METHOD(ImageBench, "files that were deleted while open are counted with their space") {
    for (const char* name : {"/open", "/open2", "/gone", "/kept"})
        write_file(target + name, std::string((1_MiB).count, 'x'));
    make("image", {"-t", "ext4", "-b", "4096"});
    debugfs("rm /gone");
    CHECK(json(scan)["warnings"].empty());
    debugfs("sif /open links_count 0\nunlink /open\nsif /open2 links_count 0\nunlink /open2");
    CHECK(paths_in(json(scan)) == Words{"/kept"});
    CHECK_THAT(expect(0, scan).err, has("2 files that were deleted while open") && has("2 MiB"));
}

TEST_CASE_METHOD(ImageBench, "what lies too deep in an image is skipped, and not taken for lost") {
    make("image", {"-t", "ext4", "-N", "2000"});
    std::string commands;
    for (int level = 1; level <= 1002; ++level)
        commands += "mkdir d\ncd d\n" + (level >= 1000 ? "write " + home / "commands" + " f\n" : "");
    debugfs(commands);
    const Json layout = json(scan, 1);
    REQUIRE(layout["files"].size() == 1);
    CHECK(paths_in(layout).front().size() == 2002);
    REQUIRE(layout["skipped"].size() == 1);
    CHECK_THAT(layout["skipped"][0]["reason"].get<std::string>(), has("deeper than the limit"));
    CHECK(layout["warnings"].empty());
}

TEST_CASE_METHOD(ImageBench, "--exclude leaves the same files of an image as of its tree") {
    shell(
        "cd target; mkdir -p a/skip/deep b; for f in a/f a/x.log a/skip/deep/g a/skip/h b/f; do echo x >$f; "
        "done;"
        "ln a/skip/h b/link");
    make("image", {"-t", "ext4"});
    const Words patterns{"--exclude", "skip", "--exclude", "*.log", "--exclude", "b/f"};
    const Json layout = json(scan + patterns);
    CHECK(paths_in(layout) == Words{"/a/f", "/b/link"});
    CHECK(paths_in(layout) == paths_in(json(Words{"layout", target} + patterns), target));
    CHECK(layout["warnings"].empty());
}
