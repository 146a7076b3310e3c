#pragma once

#include "disk.hpp"
#include "layouts.hpp"
#include "sketch.hpp"

namespace fsshare::test {

/// 200 files of 32 KiB. Those in d/bad lie in the reverse order of their names.
inline Sketch half_scattered_tree() {
    Sketch sketch;
    sketch.layout.knows_the_tree = true;
    for (std::uint32_t file = 0; file < 200; ++file) {
        const std::uint32_t place = file < 100 ? 299 - file : 200 + file;
        sketch.add(std::string(file < 100 ? "d/bad/" : "d/good/") + std::to_string(1000 + file),
                   {at(0, place * 8ULL, 8)});
        sketch.layout.files.back().position = {.listed = file, .by_inode = place};
    }
    return sketch;
}

/// Works in the top directory of a fresh file system.
struct TreeOnDisk {
    explicit TreeOnDisk(const DiskOptions& options) : disk(options) {}

    [[nodiscard]] auto shell(const std::string& line) const {
        return Process({"sh", "-c", line}, disk.path()).wait();
    }
    void prepare(const std::string& line) const { REQUIRE(shell(line).status == 0); }
    void make_encrypted(const std::string& directory) const {
        prepare(
            "mkdir " + directory +
            R"sh( && key=$(printf %064d 7 | xfs_io -c add_enckey .) && xfs_io -c "set_encpolicy ${key##* }" )sh" +
            directory);
    }
    [[nodiscard]] Json layout_of(const std::string& path) const {
        return Json::parse(
            Process(bench.command({"layout", "--format", "json", "--sync", "--", path}), disk.path())
                .wait()
                .out);
    }

    Workbench bench;
    Disk disk;
};

}  // namespace fsshare::test
