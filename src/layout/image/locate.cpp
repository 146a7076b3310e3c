#include "locate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "file_system.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/file.hpp"
#include "partitions.hpp"
#include "wrapper.hpp"

namespace fsshare::image {
namespace {

File open_image(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode)) {
        throw InputError(path + (S_ISDIR(status.st_mode) ? " is a directory; leave out --image to scan it"
                                                         : " is neither an image file nor a block device"));
    }
    return blaming_input([&] { return File::open(path, O_RDONLY); });
}

std::string describe(const File& image, const std::vector<Partition>& partitions) {
    std::vector<std::string> parts;
    parts.reserve(partitions.size());
    for (const auto& [number, offset, size, ext_size] : partitions) {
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
    if (has_lost_its_gpt(image)) refuse_truncated(image, "its GPT cannot be read");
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
    std::erase_if(candidates, [](const Partition& partition) { return !partition.ext_size; });
    if (candidates.size() == 1) return candidates.front();
    if (!candidates.empty()) {
        throw InputError(fmt::format("{} has several ext partitions: {}; choose one with --partition",
                                     image.name(), describe(image, candidates)));
    }
    throw InputError(fmt::format(
        "{} has no ext2, ext3 or ext4 file system in {}; its partitions are {}", image.name(),
        wanted ? fmt::format("partition {}", *wanted) : "any partition", describe(image, partitions)));
}

void refuse_if_wrapped(const File& image) {
    if (const std::optional<Wrapper> wrapper = wrapper_around(image)) {
        throw InputError(fmt::format("{} is {}; unpack it first with `{}`", image.name(), wrapper->what,
                                     wrapper->command));
    }
}

/// Only an image that goes on after the file system can have a footer.
std::optional<Note> note_on_footer(const File& image, Bytes size, Bytes used) {
    const std::optional<Wrapper> wrapper = size > used ? footer_after(image, size) : std::nullopt;
    if (!wrapper) return std::nullopt;
    return Note{.code = "fixed_vhd"_code,
                .message = fmt::format("{} is {} of fixed size, so it was read as a raw one. `{}` takes its "
                                       "footer off.",
                                       image.name(), wrapper->what, wrapper->command)};
}

}  // namespace

std::string Location::name() const {
    return partition ? fmt::format("partition {} of {}", *partition, path) : path;
}

Location locate(const std::string& path, std::optional<int> partition) {
    const File image = open_image(path);
    const Bytes size{
        static_cast<std::uint64_t>(std::max<off_t>(0, ::lseek(image.descriptor(), 0, SEEK_END)))};
    const std::vector<Partition> partitions = partitions_of(image, size);
    const std::optional<Bytes> whole = ext_size_at(path, {});
    const auto is_sound = [](std::optional<Bytes> ext_size) { return ext_size > Bytes{0}; };
    // Packed data can look like a damaged superblock by chance.
    if (!is_sound(whole) && std::ranges::none_of(partitions, is_sound, &Partition::ext_size))
        refuse_if_wrapped(image);
    // A disk that was partitioned later can still carry its old superblock, so partitions come first.
    if (whole &&
        std::ranges::none_of(partitions, [](const Partition& one) { return one.ext_size.has_value(); })) {
        if (partition) {
            throw InputError(path + " is one file system without partitions; leave out --partition");
        }
        return {.path = path,
                .partition = {},
                .offset = {},
                .available = size,
                .note = note_on_footer(image, size, *whole)};
    }
    if (partitions.empty()) refuse_without_ext(image);
    const Partition chosen = choose(image, size, partitions, partition);
    return {.path = path,
            .partition = chosen.number,
            .offset = chosen.offset,
            .available = std::min(chosen.size, size - chosen.offset),
            .note = note_on_footer(image, size, chosen.offset + chosen.size)};
}

}  // namespace fsshare::image
