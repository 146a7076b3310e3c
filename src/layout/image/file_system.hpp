#pragma once

// clang-format off
#include <ext2fs/ext2fs.h>
#include <et/com_err.h>
// clang-format on

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/layout/layout.hpp"
#include "locate.hpp"

namespace fsshare::image {

/// Something in the image contradicts itself or cannot be read. The rest may be fine.
class Damage : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Damage for a code of libext2fs other than 0.
void check(errcode_t code);

/// The size of the ext file system that starts there, by its superblock; 0 if that is damaged.
[[nodiscard]] std::optional<Bytes> ext_size_at(const std::string& path, Bytes offset);

/// An ext file system, open for reading only. Not for several threads.
class FileSystem {
public:
    /// Throws InputError for one that is mounted, truncated or too damaged to open.
    explicit FileSystem(const Location& location);

    [[nodiscard]] ext2_filsys handle() const { return handle_.get(); }
    [[nodiscard]] Bytes block() const { return {handle_->blocksize}; }
    [[nodiscard]] Bytes cluster() const {
        return block() * (std::uint64_t{1} << handle_->cluster_ratio_bits);
    }
    [[nodiscard]] blk64_t blocks() const { return ext2fs_blocks_count(handle_->super); }
    [[nodiscard]] std::string type() const;

    /// Its state says "clean" even then, so this goes by the feature flag.
    [[nodiscard]] bool needs_recovery() const;
    [[nodiscard]] bool has_errors() const;
    [[nodiscard]] bool shares_blocks() const;

    /// Whether an inode is one of the file system's own that look like files.
    [[nodiscard]] bool is_internal(ext2_ino_t number, const ext2_inode& inode) const;

    /// Both throw Damage.
    void read_extents(ext2_ino_t number, ext2_inode& inode, std::vector<Extent>& extents) const;
    [[nodiscard]] FreeSpace read_free_space() const;

private:
    std::unique_ptr<struct_ext2_filsys, void (*)(ext2_filsys)> handle_{nullptr, ext2fs_free};
};

}  // namespace fsshare::image
