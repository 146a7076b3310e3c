#pragma once

#include <fstream>
#include <map>

#include "fsshare/base/random.hpp"
#include "fsshare/os/file.hpp"
#include "workbench.hpp"

namespace fsshare::test {

/// A layout's files, by their paths below `root`.
inline std::map<std::string, Json> by_path(const Json& layout, const std::string& root = "") {
    std::map<std::string, Json> files;
    for (const Json& file : layout["files"]) files[exact_member(file, "path").substr(root.size())] = file;
    return files;
}

inline Words paths_in(const Json& layout, const std::string& root = "") {
    Words paths;
    for (const Json& file : layout["files"]) paths.push_back(exact_member(file, "path").substr(root.size()));
    return paths;
}

inline void write_at(const File& file, Bytes offset, Bytes size) {
    const std::string data(size.count, 'x');
    REQUIRE(::pwrite(file.descriptor(), data.data(), data.size(), static_cast<off_t>(offset.count)) > 0);
}

/// Files of every shape: interleaved, sparse past 4 GiB, with thousands of extents, tiny, empty and linked.
inline void populate(const std::string& root, int flags = O_SYNC) {
    must_run({"mkdir", "-p", root + "/sub/deep"});
    const auto create = [&root](const std::string& name, int more = 0) {
        return File::open(root + "/" + name, O_WRONLY | O_CREAT | more, 0644);
    };
    const std::array together{create("sub/a", flags), create("sub/b", flags)};
    for (Bytes offset; offset < 2_MiB; offset += 32_KiB) {
        for (const File& file : together) write_at(file, offset, 32_KiB);
    }
    const File sparse = create("sub.sparse");
    for (const Bytes offset : {Bytes{0}, 1_MiB, 5_GiB}) write_at(sparse, offset, 8_KiB);
    const File comb = create("comb");
    for (std::uint64_t tooth = 0; tooth < 2500; ++tooth) write_at(comb, 8_KiB * tooth, 4_KiB);
    write_file(root + "/empty", "");
    write_file(root + "/sub/deep/tiny \xff", "tiny");
    must_run(
        {"sh", "-c", "cd \"$0\" && ln sub/a z-link && ln -s sub symlink && mkfifo fifo && sync -f .", root});
}

inline Words populated() {
    return {"/comb", "/empty", "/sub.sparse", "/sub/a", "/sub/b", "/sub/deep/tiny \xff"};
}

/// ext4 would put each piece of a large file back in its place, unless it takes the file for a small one.
class PlacedAsTheyCome {
public:
    explicit PlacedAsTheyCome(const std::string& device)
        : limit_("/sys/fs/ext4/" + device.substr(device.rfind('/') + 1) + "/mb_stream_req") {
        if (!usual_.empty()) write_file(limit_, "1000000");
    }
    PlacedAsTheyCome(const PlacedAsTheyCome&) = delete;
    PlacedAsTheyCome& operator=(const PlacedAsTheyCome&) = delete;
    ~PlacedAsTheyCome() {
        if (!usual_.empty()) std::ofstream(limit_) << usual_;
    }

private:
    std::string limit_;
    std::string usual_ = read_file(limit_);
};

/// Writes the pieces of a new file in a shuffled order, each placed as it comes. `stride` leaves holes
/// between them.
inline void write_in_pieces(const std::string& path, const std::string& device, Bytes stride = 64_KiB,
                            std::uint64_t count = 100) {
    const PlacedAsTheyCome placed(device);
    const File file = File::open(path, O_WRONLY | O_CREAT, 0644);
    for (std::uint64_t turn = 0; turn < count; ++turn) {
        const std::uint64_t piece = permuted(turn, count, Seed(1));
        const std::string data((64_KiB).count, static_cast<char>('a' + piece % 26));
        REQUIRE(::pwrite(file.descriptor(), data.data(), data.size(),
                         static_cast<off_t>((stride * piece).count)) > 0);
        file.sync();
    }
}

/// Small files, each in one piece, that are created in a shuffled order.
inline void write_scattered(const std::string& directory, std::uint64_t count) {
    must_run({"mkdir", "-p", directory});
    for (std::uint64_t turn = 0; turn < count; ++turn) {
        write_file(directory + "/" + std::to_string(10'000 + permuted(turn, count, Seed(1))),
                   std::string((32_KiB).count, 'x'));
    }
    must_run({"sync", "-f", directory});
}

}  // namespace fsshare::test
