#include "sample_reading.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/clock.hpp"

namespace fsshare {
namespace {

/// No folio of the page cache is larger, and eviction drops only whole ones.
constexpr Bytes largest_folio = 4_MiB;
constexpr Bytes least_readahead = 2_MiB;
constexpr Bytes most_readahead = 16_MiB;

/// Nothing, with the reason, for a file that cannot be read without a trace.
std::optional<File> open_untouched(const FileLayout& file, std::string& reason) {
    try {
        File opened =
            File::open(std::string(file.path), O_RDONLY | O_NOATIME | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
        if (S_ISREG(opened.status().st_mode)) return opened;
        reason = fmt::format("{} is no longer a regular file", file.path);
    } catch (const SystemError& error) {
        reason = error.number() == EPERM
                     ? fmt::format("only root and its owner can read {} without changing its access time",
                                   file.path)
                     : error.what();
    }
    return std::nullopt;
}

}  // namespace

OpenSample open_files_of(const Sample& sample) {
    OpenSample open{.files = {}, .stretches = {}, .is_whole = sample.is_whole};
    std::vector<std::optional<std::size_t>> indices;
    std::string reason;
    for (const FileLayout* file : sample.files) {
        std::optional<File> opened = open_untouched(*file, reason);
        indices.push_back(opened ? std::optional(open.files.size()) : std::nullopt);
        if (opened) open.files.push_back(std::move(*opened));
    }
    if (open.files.empty()) throw InputError("the measurement can read none of the files: " + reason);
    if (const std::size_t lost = sample.files.size() - open.files.size(); lost > 0) {
        open.omission = {.code = "measured_fewer"_code,
                         .message = fmt::format("The measurement leaves out {}; for example, {}.",
                                                counted(lost, "file"), reason)};
    }
    bool after_gap = false;
    for (Stretch stretch : sample.stretches) {
        const std::optional<std::size_t> index = indices[stretch.file];
        if (index) {
            stretch.file = *index;
            stretch.after_gap = stretch.after_gap || (after_gap && !open.stretches.empty());
            open.stretches.push_back(stretch);
        }
        after_gap = !index;
    }
    return open;
}

Bytes readahead_reach(const Host& host) {
    const Bytes readahead = host.device ? host.device->readahead.value_or(Bytes{0}) : Bytes{0};
    return std::clamp(readahead * 2, least_readahead, most_readahead);
}

void evict_around(std::span<const Stretch> stretches, std::span<const File> files, Bytes reach) {
    for (const Stretch& stretch : stretches) {
        const Bytes start = stretch.offset - stretch.offset % largest_folio;
        files[stretch.file].advise(POSIX_FADV_DONTNEED, start,
                                   round_up(stretch.offset + stretch.size + reach, largest_folio) - start);
    }
}

Seconds read_stretches(std::span<const Stretch> stretches, std::span<const File> files,
                       std::span<std::byte> buffer) {
    Seconds untimed{};
    for (const Stretch& stretch : stretches) {
        const File& file = files[stretch.file];
        const Bytes end = stretch.offset + stretch.size;
        for (Bytes offset = stretch.offset; offset < end; offset += call_size) {
            const Bytes size = std::min(call_size, end - offset);
            const Stopwatch watch;
            if (file.read_at(offset, buffer.first(size.count)) != size.count) {
                throw std::runtime_error(
                    file.name() + " has shrunk since it was scanned; measure while nothing writes to it");
            }
            if (stretch.after_gap && offset == stretch.offset) untimed += watch.elapsed();
        }
    }
    return untimed;
}

}  // namespace fsshare
