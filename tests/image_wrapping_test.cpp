#include "support/image_bench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

struct WrappingBench : ImageBench {
    WrappingBench() {
        write_file(target + "/hello", std::string(50'000, 'x'));
        make("image", {"-t", "ext4", "-b", "4096", "-O", "^has_journal"}, "4M");
    }

    /// `keys` are typed into fdisk, which unlike sfdisk takes a sector size in every version.
    void partition_by(int sector_size, const std::string& keys) const {
        shell("truncate -s 80M disk; printf '" + keys + "w\\n' | fdisk -b " + std::to_string(sector_size) +
              " disk");
    }

    void put_image_at(int mebibytes) const {
        shell("dd if=image of=disk conv=notrunc bs=1M seek=" + std::to_string(mebibytes));
    }

    void check_finds_partition(int number) const {
        const Json layout = json({"layout", "--image", "disk", "--extents"});
        CHECK(layout["volumes"][0]["name"] == "partition " + std::to_string(number) + " of disk");
        CHECK(layout["files"] == json(scan + Words{"--extents"})["files"]);
        CHECK(layout["warnings"].empty());
    }
};

/// The keys for a new partition, from one mebibyte to another.
std::string span_keys(int sector_size, int start, int end) {
    const int per_mebibyte = (1 << 20) / sector_size;
    return std::to_string(start * per_mebibyte) + "\\n" + std::to_string((end * per_mebibyte) - 1) + "\\n";
}

std::string unwrapping_in(const std::string& message) {
    const std::size_t start = message.find('`') + 1;
    return message.substr(start, message.rfind('`') - start);
}

}  // namespace

TEST_CASE_METHOD(WrappingBench, "partitions are found with sectors of either size") {
    const int size = GENERATE(512, 4096);
    CAPTURE(size);
    SECTION("a GPT, whole and cut") {
        partition_by(size, R"(g\nn\n1\n)" + span_keys(size, 1, 5));
        put_image_at(1);
        check_finds_partition(1);
        shell("truncate -s 5M disk");
        check_finds_partition(1);
        shell("truncate -s 4M disk");
        CHECK_THAT(expect(2, {"layout", "--image", "disk"}).err, has("is truncated"));
        shell("dd if=/dev/zero of=disk conv=notrunc bs=512 seek=1 count=16");
        CHECK_THAT(expect(2, {"layout", "--image", "disk"}).err, has("its GPT cannot be read"));
    }
    SECTION("an MBR where the wrong size leads to the other partition") {
        partition_by(size,
                     R"(o\nn\np\n1\n)" + span_keys(size, 1, 5) + R"(n\np\n2\n)" + span_keys(size, 8, 12));
        const int number = GENERATE(1, 2);
        put_image_at(number == 1 ? 1 : 8);
        check_finds_partition(number);
    }
    SECTION("logical partitions") {
        partition_by(size, R"(o\nn\ne\n1\n)" + span_keys(size, 1, 30) + "n\\nl\\n" + span_keys(size, 2, 6) +
                               "n\\nl\\n" + span_keys(size, 10, 14));
        put_image_at(10);
        check_finds_partition(6);
    }
}

TEST_CASE_METHOD(WrappingBench, "a wrapper is named, with a command that unwraps it and overwrites nothing") {
    const auto [wrap, name] = GENERATE(table<std::string, std::string>({
        {"img2simg image w", "Android sparse"},
        {"qemu-img convert -O vpc image w", "a VHD image"},
        {"qemu-img convert -O vhdx image w", "VHDX"},
        {"qemu-img convert -O vdi image w", "VDI"},
        {"qemu-img convert -O vmdk image w", "VMDK"},
        {"qemu-img convert -O qcow image w", "a qcow image"},
        {"qemu-img convert -O qcow2 image w", "qcow2"},
        {"qemu-img convert -O qed image w", "QED"},
        {"gzip <image >w", "gzip"},
        {"xz -0 <image >w", "xz"},
        {"xz -0 -F lzma <image >w", "lzma"},
        {"zstd <image >w", "zstd"},
        {"bzip2 <image >w", "bzip2"},
        {"lz4 <image >w", "lz4"},
        {"zip -q w.zip image; mv w.zip w", "a zip archive"},
        {"tar -cf w image", "a tar archive"},
    }));
    CAPTURE(wrap);
    const std::string odd = "-it's: $HOME; [a].img";
    shell(wrap + "; mv -- w " + shell_word(odd));
    const Words refused{"layout", "--image", "--", odd};
    const std::string message = expect(2, refused).err;
    CHECK_THAT(message, has(name));

    const Words before = names_in(home.path());
    shell(unwrapping_in(message));
    Words made;
    std::ranges::set_difference(names_in(home.path()), before, std::back_inserter(made));
    REQUIRE(made.size() == 1);
    const std::string raw = "./" + made.front() + (name.ends_with("archive") ? "/image" : "");
    CHECK(paths_in(json({"layout", "--image", raw})) == Words{"/hello"});

    write_file(home / raw, "precious");
    CHECK_THROWS(shell(unwrapping_in(message)));
    shell(unwrapping_in(expect(2, refused).err));
    CHECK(read_file(home / raw) == "precious");
}

TEST_CASE_METHOD(WrappingBench, "a fixed VHD is named, and read as it is") {
    shell("qemu-img convert -O vpc -o subformat=fixed image fixed");
    const Json layout = json({"layout", "--image", "fixed"});
    CHECK(layout["files"] == json(scan)["files"]);
    REQUIRE(warned(layout, "fixed_vhd"));
    shell(unwrapping_in(layout["warnings"][0]["message"]));
    CHECK(json({"layout", "--image", "fixed.raw"})["warnings"].empty());
}
