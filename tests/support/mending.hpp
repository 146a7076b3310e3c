#pragma once

#include <fcntl.h>
#include <fmt/format.h>

#include "fsshare/layout/fiemap.hpp"
#include "fsshare/os/mapping.hpp"
#include "trees.hpp"

namespace fsshare::test {

/// Without a change of its access time.
inline std::string contents_of(const std::string& path) {
    return File::open(path, O_RDONLY | O_NOATIME).read_all(1_GiB);
}

inline std::vector<Extent> extents_at(const std::string& path) {
    return FiemapReader(true).extents_of(File::open(path, O_RDONLY));
}

inline std::size_t fragments_at(const std::string& path) {
    const std::vector<Extent> extents = extents_at(path);
    std::size_t count = extents.empty() ? 0 : 1;
    for (std::size_t index = 1; index < extents.size(); ++index)
        count += starts_fragment(extents[index - 1], extents[index]) ? 1U : 0U;
    return count;
}

/// No two blocks are alike, so that one in the wrong place shows.
inline std::string seeded_data(Seed seed, Bytes size) {
    std::string data(size.count, 'x');
    for (std::size_t at = 0; at < data.size(); at += 512) {
        const std::string stamp = std::to_string((seed / at).bits());
        std::copy_n(stamp.begin(), std::min(stamp.size(), data.size() - at),
                    data.begin() + static_cast<std::ptrdiff_t>(at));
    }
    return data;
}

/// A fresh file system on which files are made to lie badly, and are mended.
struct MendingBench : TreeOnDisk {
    using TreeOnDisk::TreeOnDisk;

    [[nodiscard]] std::string at(const std::string& path) const { return disk.path() + "/" + path; }

    /// Files f0, f1 and so on, whose blocks of 32 KiB alternate, and lie from the last to the first.
    void tangle(const std::string& folder, std::uint64_t count, Bytes size, Bytes stride = 32_KiB) const {
        must_run({"mkdir", "-p", at(folder)});
        const PlacedAsTheyCome placed(disk.device());
        std::vector<File> files;
        for (std::uint64_t file = 0; file < count; ++file) {
            files.push_back(
                File::open(at(folder + "/f" + std::to_string(file)), O_WRONLY | O_CREAT | O_DIRECT, 0644));
        }
        const Mapping block(32_KiB);
        for (std::uint64_t turn = size.count / (32_KiB).count; turn-- > 0;) {
            for (std::uint64_t file = 0; file < count; ++file) {
                seeded_data(Seed(file) / turn, 32_KiB)
                    .copy(reinterpret_cast<char*>(block.bytes().data()), block.bytes().size());
                if (::pwrite(files[file].descriptor(), block.bytes().data(), block.bytes().size(),
                             static_cast<off_t>((stride * turn).count)) < 0)
                    FAIL("cannot write");
                // Where O_DIRECT is ignored, this places it.
                ::sync_file_range(files[file].descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
            }
        }
        files.front().sync_file_system();
    }

    /// Files m10000 and so on, each in one piece, in a shuffled order. They have the sizes in turn.
    void scatter(const std::string& folder, std::uint64_t count,
                 const std::vector<Bytes>& sizes = {Bytes{30'001}}) const {
        must_run({"mkdir", "-p", at(folder)});
        for (std::uint64_t turn = 0; turn < count; ++turn) {
            const std::uint64_t number = permuted(turn, count, Seed(1));
            write_file(at(folder + "/m" + std::to_string(10'000 + number)),
                       seeded_data(Seed(number), sizes[number % sizes.size()]));
        }
        prepare("sync -f .");
    }

    /// All of a folder's files but the places of their blocks. `fields` are those of `find -printf`.
    [[nodiscard]] std::string identity(const std::string& folder,
                                       const std::string& fields = "%i %C@") const {
        std::string all = shell("find " + folder + " -type f -printf '%p %n %U %G %m %s %A@ %T@ " + fields +
                                R"(\n' | sort; getfattr -Rd -m - -e hex )" + folder + " | sort; lsattr -Rp " +
                                folder + " | sort")
                              .out;
        const std::string names = shell("find " + folder + " -type f -print0 | sort -z").out;
        for (const std::string_view name : split(names, '\0')) {
            if (name.empty()) continue;
            all += fmt::format("{:x}", std::hash<std::string>()(contents_of(at(std::string(name)))));
            std::vector<Extent> shape;
            for (const Extent& extent : extents_at(at(std::string(name)))) {
                append_joined(shape, {extent.logical, extent.logical, extent.length,
                                      static_cast<std::uint8_t>(extent.flags & Extent::unwritten)});
            }
            for (const Extent& extent : shape)
                all += fmt::format(" {}+{}/{}", extent.logical.count, extent.length.count, extent.flags);
            all += "\n";
        }
        return all;
    }

    [[nodiscard]] Words call(const Words& arguments) const {
        return bench.command(Words{"mend", "--no-measure", "--format", "json"} + arguments);
    }

    [[nodiscard]] Json mend(const Words& arguments, int status = 0) const {
        const Outcome outcome = Process(call(arguments), disk.path()).wait();
        INFO(outcome.out << outcome.err);
        REQUIRE(outcome.status == status);
        return Json::parse(outcome.out);
    }

    [[nodiscard]] double seconds_by_name(const std::string& folder) const {
        return layout_of(folder)["read_orders"][0]["seconds"];
    }
};

/// The reason why the only file of a report was left.
inline std::string why_left(const Json& report) {
    REQUIRE(report["files"].size() == 1);
    CHECK(report["files"][0]["outcome"] == "left");
    CHECK(report["summary"]["moved_bytes"] == 0);
    return report["files"][0]["reason"];
}

}  // namespace fsshare::test
