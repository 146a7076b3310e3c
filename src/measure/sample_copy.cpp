#include "sample_copy.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "fsshare/base/error.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/scheduling.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

/// Little enough that the kernel does not start to write it back by itself, in its own order and on any CPU.
/// Placing each file at once would cost two seeks for each.
constexpr Bytes most_unplaced = 16_MiB;

/// Beside its original, as a file's directory decides where it goes, and so how tidy a real copy can be.
File unnamed_beside(const File& original, const File& otherwise) {
    try {
        return File::open(std::string(directory_of(original.name())), unnamed_file, 0600);
    } catch (const SystemError&) {
        return otherwise.open_entry(".", unnamed_file, 0600);
    }
}

File new_copy(const File& original, const File& otherwise, std::optional<Bytes> extent_hint) {
    File copy = unnamed_beside(original, otherwise);
    if (extent_hint && *extent_hint != copy.extent_hint().value_or(Bytes{0}))
        copy.set_extent_hint(*extent_hint);
    return copy;
}

Bytes end_of(const Stretch& stretch, const CopyOptions& options) {
    return stretch.offset + stretch.size + (stretch.is_cut ? options.reach : Bytes{0});
}

/// More than a block with XFS's extent size hints, which a directory hands down, and with ext4's bigalloc.
Bytes allocation_unit_beside(const File& original, const File& otherwise, std::optional<Bytes> extent_hint) {
    const Bytes block = room_in(otherwise).block;
    try {
        const File probe = new_copy(original, otherwise, extent_hint);
        if (const std::optional<Bytes> hint = probe.extent_hint()) return *hint;
        probe.write("x");
        return std::max(block, sector * static_cast<std::uint64_t>(probe.status().st_blocks));
    } catch (const SystemError&) {
        return block;  // the check for room names the cause
    }
}

class CopyWriter {
public:
    CopyWriter(const File& directory, const CopyOptions& options, std::optional<Bytes> extent_hint)
        : directory_(directory), options_(options), extent_hint_(extent_hint) {}

    void add(const File& original, std::span<const Stretch> stretches) {
        const std::string name = "the copy of " + original.name();
        File copy = new_copy(original, directory_, extent_hint_);
        copy.call_it(name);
        if (options_.sets_length_first) {
            copy.resize(std::min(end_of(stretches.back(), options_),
                                 Bytes{static_cast<std::uint64_t>(original.status().st_size)}));
        }
        for (const Stretch& stretch : stretches) write(original, stretch, copy);
        // The umask may have taken away the right to open it again.
        ::fchmod(copy.descriptor(), 0600);
        // ext4 leaves room to grow behind a file that is still open for writing when it is placed.
        copy = File::open(copy.descriptor_path(), O_RDONLY);
        copies_.emplace_back(std::move(copy)).call_it(name);
        if (unplaced_ >= most_unplaced) place();
    }

    [[nodiscard]] std::vector<File> finish() {
        place();
        directory_.sync_file_system();
        return std::move(copies_);
    }

private:
    void write(const File& original, const Stretch& stretch, const File& copy) {
        if (::lseek(copy.descriptor(), static_cast<off_t>(stretch.offset.count), SEEK_SET) < 0)
            throw SystemError(errno, "cannot seek in " + copy.name());
        const Bytes end = end_of(stretch, options_);
        for (Bytes offset = stretch.offset; offset < end; offset += call_size) {
            const std::size_t count =
                original.read_at(offset, buffer_.bytes().first(std::min(call_size, end - offset).count));
            copy.write({reinterpret_cast<const char*>(buffer_.bytes().data()), count});
            unplaced_ += Bytes{count};
        }
    }

    /// Writing each back in turn places them in that order.
    void place() {
        for (; placed_ < copies_.size(); ++placed_)
            ::sync_file_range(copies_[placed_].descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
        unplaced_ = {};
    }

    /// ext4 has a place for small files for each CPU, so every move to another would be a jump in the copy.
    Pinned pinned_;
    const File& directory_;
    const CopyOptions& options_;
    std::optional<Bytes> extent_hint_;
    Mapping buffer_{call_size};
    std::vector<File> copies_;
    std::size_t placed_ = 0;
    Bytes unplaced_;
};

}  // namespace

Bytes space_of_copy(const OpenSample& sample, const File& directory, const CopyOptions& options) {
    std::map<std::string_view, Bytes> units;
    Bytes space;
    for (std::size_t file = 0; file < sample.files.size(); ++file) {
        Bytes& unit = units[directory_of(sample.files[file].name())];
        if (unit == Bytes{0})
            unit = allocation_unit_beside(sample.files[file], directory, sample.extent_hint);
        Bytes covered;
        for (const Stretch& stretch : std::ranges::equal_range(sample.stretches, file, {}, &Stretch::file)) {
            const Bytes start = std::max(covered, stretch.offset - stretch.offset % unit);
            covered = std::max(covered, round_up(end_of(stretch, options), unit));
            space += covered - start;
        }
    }
    // The file system's own records come on top.
    return space + space / 50 + 1_MiB;
}

std::vector<File> write_copy(const OpenSample& sample, const File& directory, const CopyOptions& options) {
    CopyWriter writer(directory, options, sample.extent_hint);
    for (std::size_t file = 0; file < sample.files.size(); ++file)
        writer.add(sample.files[file], std::ranges::equal_range(sample.stretches, file, {}, &Stretch::file));
    return writer.finish();
}

}  // namespace fsshare
