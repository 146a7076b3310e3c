#include "locate.hpp"

#include <blkid.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare::image {
namespace {

using namespace std::string_view_literals;
using Probe = std::unique_ptr<blkid_struct_probe, void (*)(blkid_probe)>;

struct Partition {
    int number;
    Bytes offset;
    Bytes size;
};

File open_image(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode)) {
        throw InputError(path + (S_ISDIR(status.st_mode) ? " is a directory; leave out --image to scan it"
                                                         : " is neither an image file nor a block device"));
    }
    return blaming_input([&] { return File::open(path, O_RDONLY); });
}

bool has_signature(const File& image, Bytes offset, std::string_view signature) {
    std::string found(signature.size(), '\0');
    return ::pread(image.descriptor(), found.data(), found.size(), static_cast<off_t>(offset.count)) > 0 &&
           found == signature;
}

/// By the magic number alone, so that a damaged superblock is reported as that.
bool holds_ext(const File& image, Bytes offset) {
    return has_signature(image, offset + Bytes{1080}, "\x53\xEF");
}

Probe probe_of(const File& image, Bytes offset, Bytes size) {
    Probe probe(::blkid_new_probe(), ::blkid_free_probe);
    if (probe &&
        ::blkid_probe_set_device(probe.get(), image.descriptor(), static_cast<blkid_loff_t>(offset.count),
                                 static_cast<blkid_loff_t>(size.count)) != 0) {
        probe.reset();
    }
    return probe;
}

std::optional<std::string> content_type(const File& image, Bytes offset, Bytes size) {
    const Probe probe = probe_of(image, offset, size);
    const char* type = nullptr;
    if (!probe || ::blkid_do_safeprobe(probe.get()) != 0 ||
        ::blkid_probe_lookup_value(probe.get(), "TYPE", &type, nullptr) != 0) {
        return std::nullopt;
    }
    return type;
}

std::vector<Partition> partitions_of(const File& image) {
    const Probe probe = probe_of(image, {}, {});
    blkid_partlist list = probe ? ::blkid_probe_get_partitions(probe.get()) : nullptr;
    std::vector<Partition> partitions;
    for (int index = 0; list != nullptr && index < ::blkid_partlist_numof_partitions(list); ++index) {
        blkid_partition entry = ::blkid_partlist_get_partition(list, index);
        if (::blkid_partition_is_extended(entry) != 0) continue;
        partitions.push_back(
            {.number = ::blkid_partition_get_partno(entry),
             .offset = sector * static_cast<std::uint64_t>(::blkid_partition_get_start(entry)),
             .size = sector * static_cast<std::uint64_t>(::blkid_partition_get_size(entry))});
    }
    return partitions;
}

std::string describe(const File& image, const std::vector<Partition>& partitions) {
    std::vector<std::string> parts;
    parts.reserve(partitions.size());
    for (const auto& [number, offset, size] : partitions) {
        parts.push_back(fmt::format("{} ({}, {})", number,
                                    content_type(image, offset, size).value_or("unknown"),
                                    rounded_size(size)));
    }
    return listed(parts, "and");
}

[[noreturn]] void refuse_truncated(const File& image, const char* evidence) {
    throw InputError(fmt::format("{} is truncated or damaged: {}; copy it again", image.name(), evidence));
}

[[noreturn]] void refuse_without_ext(const File& image) {
    constexpr const char* convert = "convert it with `qemu-img convert -O raw`";
    constexpr std::array<std::array<std::string_view, 3>, 6> wrappers{
        {{"QFI\xFB", "a qcow2 image", convert},
         {"KDMV", "a VMDK image", convert},
         {"vhdxfile", "a VHDX image", convert},
         {"\x1F\x8B", "compressed with gzip", "unpack it first"},
         {"\xFD\x37zXZ", "compressed with xz", "unpack it first"},
         {"\x28\xB5\x2F\xFD", "compressed with zstd", "unpack it first"}}};
    for (const auto& [signature, what, cure] : wrappers) {
        if (has_signature(image, {}, signature)) {
            throw InputError(fmt::format("{} is {}; {}", image.name(), what, cure));
        }
    }
    if (has_signature(image, sector, "EFI PART")) refuse_truncated(image, "its GPT does not fit it");
    if (const auto type = content_type(image, {}, {})) {
        throw InputError(fmt::format(
            "{} holds {}, and --image reads only ext2, ext3 and ext4; mount it and scan the mount point",
            image.name(), *type));
    }
    throw InputError(
        image.name() +
        " holds no ext2, ext3 or ext4 file system and no partition table; leave out --image to see "
        "where the file itself lies");
}

Partition choose(const File& image, Bytes size, const std::vector<Partition>& partitions,
                 std::optional<int> wanted) {
    std::vector<Partition> candidates = partitions;
    std::erase_if(candidates,
                  [&](const Partition& partition) { return wanted && partition.number != *wanted; });
    if (wanted && candidates.empty()) {
        throw InputError(fmt::format("{} has no partition {}; it has {}", image.name(), *wanted,
                                     describe(image, partitions)));
    }
    if (std::ranges::any_of(candidates,
                            [size](const Partition& partition) { return partition.offset >= size; })) {
        refuse_truncated(image, "a partition starts past its end");
    }
    std::erase_if(candidates,
                  [&](const Partition& partition) { return !holds_ext(image, partition.offset); });
    if (candidates.size() == 1) return candidates.front();
    if (!candidates.empty()) {
        throw InputError(fmt::format("{} has several ext partitions: {}; choose one with --partition",
                                     image.name(), describe(image, candidates)));
    }
    throw InputError(fmt::format(
        "{} has no ext2, ext3 or ext4 file system in {}; its partitions are {}", image.name(),
        wanted ? fmt::format("partition {}", *wanted) : "any partition", describe(image, partitions)));
}

}  // namespace

std::string Location::name() const {
    return partition ? fmt::format("partition {} of {}", *partition, path) : path;
}

Location locate(const std::string& path, std::optional<int> partition) {
    const File image = open_image(path);
    const Bytes size{
        static_cast<std::uint64_t>(std::max<off_t>(0, ::lseek(image.descriptor(), 0, SEEK_END)))};
    const std::vector<Partition> partitions = partitions_of(image);
    // A disk that was partitioned later can still carry its old superblock, so partitions come first.
    const bool in_partition = std::ranges::any_of(
        partitions, [&](const Partition& entry) { return holds_ext(image, entry.offset); });
    if (!in_partition && holds_ext(image, {})) {
        if (partition) {
            throw InputError(path + " is one file system without partitions; leave out --partition");
        }
        return {.path = path, .partition = {}, .offset = {}, .available = size};
    }
    if (partitions.empty()) refuse_without_ext(image);
    const Partition chosen = choose(image, size, partitions, partition);
    return {.path = path,
            .partition = chosen.number,
            .offset = chosen.offset,
            .available = std::min(chosen.size, size - chosen.offset)};
}

}  // namespace fsshare::image
