#include "deleted_files.hpp"

#include <fmt/format.h>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare::image {

// The bitmap tells them from those that are gone, whether the orphan list or the orphan file records them.
std::optional<Note> warning_of_deleted_files(const FileSystem& file_system, const InodeTable& inodes) {
    ext2_filsys handle = file_system.handle();
    std::uint64_t count = 0;
    Bytes space;
    for (const InodeGroup& group : inodes.groups()) {
        if (group.unlinked.empty()) continue;
        if (const errcode_t code = handle->inode_map == nullptr ? ext2fs_read_inode_bitmap(handle) : 0) {
            return Note{.code = "bitmaps"_code,
                        .message = fmt::format("Files that were deleted while open cannot be counted, as the "
                                               "bitmaps are damaged: {}.",
                                               error_message(code))};
        }
        for (const Unlinked& file : group.unlinked) {
            if (ext2fs_test_inode_bitmap2(handle->inode_map, file.number) == 0) continue;
            ++count;
            space += file.space;
        }
    }
    if (count == 0) return std::nullopt;
    return Note{.code = "deleted_while_open"_code,
                .message = fmt::format("Left out {} that {} deleted while open and still {} {}. Mounting the "
                                       "image or running e2fsck frees that space.",
                                       counted(count, "file"), count == 1 ? "was" : "were",
                                       count == 1 ? "holds" : "hold", rounded_size(space))};
}

}  // namespace fsshare::image
