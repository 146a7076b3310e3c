#include "name_hash.hpp"

#include <endian.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace fsshare::image {
namespace {

std::uint64_t as_one_key(std::uint32_t major_hash, std::uint32_t minor_hash) {
    return (std::uint64_t{major_hash} << 32U) | minor_hash;
}

/// Follows the name, where hashing would need the directory's key.
std::optional<std::uint64_t> stored_hash(const ext2_dir_entry& entry) {
    const std::size_t start = offsetof(ext2_dir_entry, name) + round_up({entry.name_len & 0xFFU}, {4}).count;
    std::array<std::uint32_t, 2> hashes{};
    if (entry.rec_len < start + sizeof hashes) return std::nullopt;
    std::memcpy(hashes.data(), reinterpret_cast<const char*>(&entry) + start, sizeof hashes);
    return as_one_key(le32toh(hashes[0]), le32toh(hashes[1]));
}

bool hashes_unsigned(const ext2_super_block& super) {
    if ((super.s_flags & EXT2_FLAGS_UNSIGNED_HASH) != 0) return true;
    return (super.s_flags & EXT2_FLAGS_SIGNED_HASH) == 0 && std::is_unsigned_v<char>;
}

}  // namespace

NameHash::NameHash(ext2_filsys file_system, const ext2_inode& directory)
    : file_system_(file_system), flags_(directory.i_flags) {
    if (ext2fs_has_feature_dir_index(file_system->super) != 0 &&
        ((flags_ & (EXT2_INDEX_FL | EXT4_INLINE_DATA_FL)) != 0 ||
         EXT2_I_SIZE(&directory) / file_system->blocksize == 1)) {
        version_ = file_system->super->s_def_hash_version;
    }
}

void NameHash::see_first_block(const char* block) {
    if (!version_ || (flags_ & (EXT2_INDEX_FL | EXT4_INLINE_DATA_FL)) != EXT2_INDEX_FL) return;
    constexpr std::size_t after_dot_entries = 24;
    ext2_dx_root_info root{};
    std::memcpy(&root, block + after_dot_entries, sizeof root);
    version_ = root.hash_version;
}

std::optional<std::uint64_t> NameHash::of(const ext2_dir_entry& entry) const {
    if (!version_) return std::nullopt;
    if ((flags_ & EXT4_ENCRYPT_FL) != 0 && (flags_ & EXT4_CASEFOLD_FL) != 0) return stored_hash(entry);
    const ext2_super_block& super = *file_system_->super;
    const int version =
        *version_ + (*version_ <= EXT2_HASH_TEA && hashes_unsigned(super) ? EXT2_HASH_LEGACY_UNSIGNED : 0);
    ext2_dirhash_t major_hash = 0;
    ext2_dirhash_t minor_hash = 0;
    if (ext2fs_dirhash2(version, &entry.name[0], ext2fs_dirent_name_len(&entry), file_system_->encoding,
                        static_cast<int>(flags_ & EXT4_CASEFOLD_FL), &super.s_hash_seed[0], &major_hash,
                        &minor_hash) != 0) {
        return std::nullopt;
    }
    return as_one_key(major_hash, minor_hash);
}

}  // namespace fsshare::image
