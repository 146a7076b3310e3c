#include "own_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::streams {
namespace {

// docs/how-many.md states these.
constexpr Bytes least_large_file = 1_MiB;
constexpr Bytes least_for_a_stream = 2_MiB;
constexpr std::size_t fewest_files_for_a_stream = 4;
constexpr std::size_t most_listed = 200'000;
constexpr Seconds longest_listing{10};

class Lister {
public:
    Lister(dev_t device, bool counts_blocks) : device_(device), counts_blocks_(counts_blocks) {}

    void add_file(const std::string& path, const struct stat& status) {
        const Bytes size{static_cast<std::uint64_t>(status.st_size)};
        // Holes are read from nowhere, and a second name leads to the same data.
        const bool is_sparse =
            counts_blocks_ && sector * static_cast<std::uint64_t>(status.st_blocks) < size / 4;
        if (!S_ISREG(status.st_mode) || size == Bytes{0} || is_sparse ||
            (status.st_nlink > 1 && !linked_.insert(status.st_ino).second) ||
            ::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0)
            return;
        (size >= least_large_file ? found.large : found.small)
            .push_back({.path = path, .start = {}, .size = size});
    }

    void add_folder(const std::string& path) {
        std::error_code unreadable;
        for (std::filesystem::recursive_directory_iterator
                 entry(path, std::filesystem::directory_options::skip_permission_denied, unreadable),
             end;
             !unreadable && entry != end && found.large.size() + found.small.size() < most_listed &&
             watch_.elapsed() < longest_listing;
             entry.increment(unreadable)) {
            stop_if_asked();
            struct stat status{};
            if (::lstat(entry->path().c_str(), &status) != 0) continue;
            if (S_ISDIR(status.st_mode) && status.st_dev != device_ && is_a_mount(entry->path()))
                entry.disable_recursion_pending();
            if (S_ISREG(status.st_mode)) add_file(entry->path(), status);
        }
    }

    FoundFiles found;

private:
    /// A subvolume of btrfs has a device number of its own too.
    static bool is_a_mount(const std::string& path) {
        struct statx status{};
        return ::statx(AT_FDCWD, path.c_str(), AT_NO_AUTOMOUNT, 0, &status) != 0 ||
               (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
    }

    dev_t device_;
    bool counts_blocks_;
    Stopwatch watch_;
    std::set<ino_t> linked_;
};

}  // namespace

FoundFiles files_under(const std::string& path, bool counts_blocks, Seed seed) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        const int number = errno;
        throw InputError(fmt::format("--files: cannot find {}: {}", in_quotes(path), error_text(number)));
    }
    Lister lister(status.st_dev, counts_blocks);
    S_ISDIR(status.st_mode) ? lister.add_folder(path) : lister.add_file(path, status);
    // Another run then seldom reads what this one has left in a server's cache.
    for (std::vector<Portion>* files : {&lister.found.large, &lister.found.small}) {
        std::ranges::sort(*files, {}, &Portion::path);
        std::ranges::rotate(*files, files->begin() + static_cast<std::ptrdiff_t>(seed.below(files->size())));
    }
    return std::move(lister.found);
}

OwnFiles::OwnFiles(std::vector<Portion> files, bool are_small, std::size_t trials, Bytes gap)
    : files_(std::move(files)),
      are_small_(are_small),
      all_(size_of(files_)),
      left_(all_),
      share_(all_ / trials),
      gap_(std::min(gap, share_ / 8)) {}

void OwnFiles::advance(Bytes bytes, std::vector<Portion>* taken) {
    while (bytes > Bytes{0} && next_ < files_.size()) {
        Portion& file = files_[next_];
        const Bytes size = are_small_ || file.size < bytes + least_large_file
                               ? file.size
                               : round_up(bytes, least_large_file);
        if (taken != nullptr) taken->push_back({.path = file.path, .start = file.start, .size = size});
        file.start += size;
        file.size = file.size - size;
        left_ = left_ - size;
        bytes = bytes - std::min(bytes, size);
        if (file.size == Bytes{0}) ++next_;
    }
}

std::span<const Portion> OwnFiles::take(Bytes wanted) {
    // The quickest storage reads no more in a trial, and each file that is taken must be evicted.
    constexpr Bytes plenty = 32_GiB;
    last_wanted_ = wanted;
    taken_.clear();
    advance(wanted > Bytes{0} ? wanted : std::min(share_, plenty), &taken_);
    if (!are_small_ && next_ < files_.size() && files_[next_].start > Bytes{0}) advance(gap_, nullptr);
    evict_portions(taken_);
    return taken_;
}

std::optional<std::string> OwnFiles::obstacle_to(const Load& load, Bytes wanted) const {
    const std::string path = load.files.value_or("");
    if (files_.empty()) {
        return fmt::format("{} has no {} that can be read", path,
                           are_small_ ? "files below 1 MiB" : "files of 1 MiB or more");
    }
    const std::size_t readers = load.streams + load.background_readers;
    const bool has_enough_large =
        wanted > Bytes{0} ? wanted * 6 <= all_ : share_ >= least_for_a_stream * readers;
    const bool is_enough = are_small_ ? share_ >= all_ / files_.size() * (fewest_files_for_a_stream * readers)
                                      : has_enough_large;
    if (is_enough) return std::nullopt;
    return fmt::format("the {} in {} {} too little data to keep the reads of {} cold",
                       counted(files_.size(), are_small_ ? "small file" : "large file"), path,
                       files_.size() == 1 ? "holds" : "hold", counted(load.streams, "stream"));
}

}  // namespace fsshare::streams
