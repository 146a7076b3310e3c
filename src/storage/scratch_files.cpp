#include "fsshare/storage/scratch_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "fsshare/base/error.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

/// Names do no harm where they are not needed.
bool unnamed_files_equal_named_ones(const File& directory) {
    const char* const since = type_of_storage(directory).flushes_unnamed_files_since;
    return since != nullptr && !is_kernel_before(since);
}

}  // namespace

Naming choose_naming(const File& directory) {
    std::vector<Naming> candidates{Naming::named};
    if (unnamed_files_equal_named_ones(directory)) candidates.insert(candidates.begin(), Naming::unnamed);
    int error = 0;
    for (const Naming naming : candidates) {
        try {
            ScratchFiles(directory, naming, 1, {}).reopen_for_reading();
            return naming;
        } catch (const SystemError& failure) {
            error = failure.number();
        }
    }
    throw InputError(fmt::format("cannot create test files in {}: {}; choose another place with --dir",
                                 directory.name(), error_text(error)));
}

ScratchFiles::ScratchFiles(const File& directory, Naming naming, std::size_t count, const Creation& creation)
    : directory_(directory), named_(naming == Naming::named) {
    const int flags = O_RDWR | (named_ ? O_CREAT | O_EXCL : O_TMPFILE) | creation.open_flags;
    files_.reserve(count);
    try {
        for (std::size_t index = 0; index < count; ++index) {
            stop_if_asked();
            if (creation.directory_each || (named_ && index == 0)) folders_.emplace_back(directory);
            File& file = files_.emplace_back(
                home_of(index).open_entry(named_ ? test_file_name(index) : ".", flags, 0600));
            file.call_it(fmt::format("test file {} in {}", index, directory.name()));
            if (creation.extent_hint > Bytes{0}) file.set_extent_hint(creation.extent_hint);
        }
    } catch (const SystemError& error) {
        const bool removed = directory.status().st_nlink == 0;
        throw SystemError(removed ? ENOENT : error.number(),
                          "cannot create a test file in " + directory.name());
    }
    // A directory decides where a file's inode goes, and the data follows the inode; it has now done that.
    if (!named_) folders_.clear();
}

const File& ScratchFiles::home_of(std::size_t index) const {
    return folders_.empty() ? directory_ : folders_[std::min(index, folders_.size() - 1)].directory();
}

File ScratchFiles::open_again(std::size_t index, int flags) const {
    return named_ ? home_of(index).open_entry(test_file_name(index), flags | O_NOFOLLOW)
                  : File::open(files_[index].descriptor_path(), flags);
}

void ScratchFiles::reopen_for_reading(int flags) {
    // Updating access times would add writes to a read; only a file's owner may turn that off.
    const int no_access_time = files_.front().status().st_uid == ::geteuid() ? O_NOATIME : 0;
    for (std::size_t index = 0; index < files_.size(); ++index) {
        stop_if_asked();
        File fresh = open_again(index, O_RDONLY | no_access_time | flags);
        fresh.call_it(files_[index].name());
        files_[index] = std::move(fresh);
    }
}

std::string ScratchFiles::keep() {
    const File kept = directory_.open_entry(directory_.make_unique_directory("fsshare-kept-", 0777),
                                            O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    for (std::size_t index = 0; index < files_.size(); ++index) {
        const std::string name = test_file_name(index);
        const std::string source = files_[index].descriptor_path();
        const int result =
            named_ ? ::renameat(home_of(index).descriptor(), name.c_str(), kept.descriptor(), name.c_str())
                   : ::linkat(AT_FDCWD, source.c_str(), kept.descriptor(), name.c_str(), AT_SYMLINK_FOLLOW);
        if (result != 0) {
            const int number = errno;
            throw SystemError(number, "cannot keep " + kept.path_of(name));
        }
    }
    return kept.name();
}

}  // namespace fsshare
