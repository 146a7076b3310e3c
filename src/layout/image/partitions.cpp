#include "partitions.hpp"

#include <blkid.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "file_system.hpp"

namespace fsshare::image {
namespace {

using Probe = std::unique_ptr<blkid_struct_probe, void (*)(blkid_probe)>;

Probe probe_of(const File& image, Bytes offset = {}, Bytes size = {}) {
    Probe probe(::blkid_new_probe(), ::blkid_free_probe);
    if (probe &&
        ::blkid_probe_set_device(probe.get(), image.descriptor(), static_cast<blkid_loff_t>(offset.count),
                                 static_cast<blkid_loff_t>(size.count)) != 0) {
        probe.reset();
    }
    return probe;
}

std::optional<std::string> value_from(const Probe& probe, const char* name) {
    const char* value = nullptr;
    if (!probe || ::blkid_do_safeprobe(probe.get()) != 0 ||
        ::blkid_probe_lookup_value(probe.get(), name, &value, nullptr) != 0) {
        return std::nullopt;
    }
    return value;
}

std::vector<Partition> read_table(const File& table, unsigned sector_size, const File& image) {
    const Probe probe = probe_of(table);
    if (!probe || ::blkid_probe_set_sectorsize(probe.get(), sector_size) != 0) return {};
    blkid_partlist list = ::blkid_probe_get_partitions(probe.get());
    std::vector<Partition> partitions;
    for (int index = 0; list != nullptr && index < ::blkid_partlist_numof_partitions(list); ++index) {
        blkid_partition entry = ::blkid_partlist_get_partition(list, index);
        if (::blkid_partition_is_extended(entry) != 0) continue;
        // The library counts in 512 bytes, whatever the table does.
        const Bytes offset = sector * static_cast<std::uint64_t>(::blkid_partition_get_start(entry));
        partitions.push_back({.number = ::blkid_partition_get_partno(entry),
                              .offset = offset,
                              .size = sector * static_cast<std::uint64_t>(::blkid_partition_get_size(entry)),
                              .ext_size = ext_size_at(image.name(), offset)});
    }
    return partitions;
}

/// An MBR can be read with any sector size, and with a wrong one a partition may start just where another
/// really does. So what counts most is a file system that is as large as its partition.
std::array<std::ptrdiff_t, 4> plausibility(const std::vector<Partition>& partitions, const File& image,
                                           Bytes size) {
    const auto is_filled = [](const Partition& partition) {
        return partition.ext_size <= partition.size && partition.ext_size > partition.size / 2;
    };
    const auto has_content = [&](const Partition& partition) {
        if (partition.ext_size) return *partition.ext_size <= partition.size;
        return content_type(image, partition.offset, partition.size).has_value();
    };
    const auto is_inside = [size](const Partition& partition) {
        return partition.offset + partition.size <= size;
    };
    return {std::ranges::count_if(partitions, is_filled), std::ranges::count_if(partitions, has_content),
            std::ranges::count_if(partitions, [](const Partition& one) { return one.ext_size.has_value(); }),
            partitions.empty() ? -1 : std::ranges::count_if(partitions, is_inside)};
}

std::vector<Partition> likeliest_reading(const File& table, const File& image, Bytes size) {
    std::vector<Partition> small = read_table(table, 512, image);
    std::vector<Partition> large = read_table(table, 4096, image);
    if (!large.empty() && plausibility(large, image, size) > plausibility(small, image, size)) return large;
    return small;
}

/// libblkid rejects a GPT that describes more than the disk has. This is the start of the image, on a disk
/// that is large enough for any.
std::optional<File> start_on_a_vast_disk(const File& image) {
    constexpr Bytes start = 16_MiB;
    constexpr off_t vast = off_t{1} << 60U;
    File copy(::memfd_create("table", MFD_CLOEXEC), image.name());
    off_t from = 0;
    if (copy.descriptor() < 0 || ::sendfile(copy.descriptor(), image.descriptor(), &from, start.count) < 0 ||
        ::ftruncate(copy.descriptor(), vast) != 0) {
        return std::nullopt;
    }
    return copy;
}

}  // namespace

std::vector<Partition> partitions_of(const File& image, Bytes size) {
    std::vector<Partition> partitions = likeliest_reading(image, image, size);
    if (partitions.empty() && has_lost_its_gpt(image)) {
        if (const std::optional<File> table = start_on_a_vast_disk(image))
            return likeliest_reading(*table, image, size);
    }
    return partitions;
}

std::optional<std::string> content_type(const File& image, Bytes offset, Bytes size) {
    return value_from(probe_of(image, offset, size), "TYPE");
}

bool has_lost_its_gpt(const File& image) {
    return std::ranges::all_of(std::array{512U, 4096U}, [&image](unsigned sector_size) {
        const Probe probe = probe_of(image);
        return probe && ::blkid_probe_set_sectorsize(probe.get(), sector_size) == 0 &&
               ::blkid_probe_enable_superblocks(probe.get(), 0) == 0 &&
               ::blkid_probe_enable_partitions(probe.get(), 1) == 0 && value_from(probe, "PTTYPE") == "PMBR";
    });
}

}  // namespace fsshare::image
