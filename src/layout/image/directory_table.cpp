#include "directory_table.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "fsshare/base/encoding.hpp"
#include "fsshare/layout/key_order.hpp"
#include "name_hash.hpp"

namespace fsshare::image {
namespace {

/// Sorts as the name does, as far as eight bytes tell.
std::uint64_t start_as_key(std::string_view name) {
    std::uint64_t key = 0;
    std::size_t shift = 64;
    for (const char letter : name.substr(0, sizeof key))
        key |= std::uint64_t{static_cast<unsigned char>(letter)} << (shift -= 8);
    return key;
}

/// For one directory.
class DirectoryReader {
public:
    explicit DirectoryReader(const FileSystem& file_system) : handle_(file_system.handle()) {}

    Directory read(ext2_ino_t number, InodeTable& inodes) {
        ext2_inode inode{};
        if (const errcode_t code = ext2fs_read_inode(handle_, number, &inode))
            return {.entries = {}, .names = {}, .failure = code};
        // A guess, which spares most directories the growing.
        constexpr std::size_t usual_entry = 12;
        const std::size_t count = std::min<std::uint64_t>(EXT2_I_SIZE(&inode), (64_KiB).count) / usual_entry;
        name_starts_.reserve(count);
        numbers_.reserve(count);
        hashes_.reserve(count);
        Pass pass{.reader = *this,
                  .inodes = inodes,
                  .hash = NameHash(handle_, inode),
                  .encrypted = (inode.i_flags & EXT4_ENCRYPT_FL) != 0};
        const errcode_t code = ext2fs_dir_iterate2(handle_, number, 0, nullptr, on_entry, &pass);
        if (pass.failure) std::rethrow_exception(pass.failure);
        Directory directory = sorted();
        directory.failure = code;
        return directory;
    }

private:
    struct Pass {
        DirectoryReader& reader;
        InodeTable& inodes;
        NameHash hash;
        bool encrypted;
        /// An exception must not cross the library's C frames.
        std::exception_ptr failure = {};
    };

    static int on_entry(ext2_ino_t /*directory*/, int kind, ext2_dir_entry* entry, int offset,
                        int /*block_size*/, char* block, void* context) {
        auto& pass = *static_cast<Pass*>(context);
        if (kind == DIRENT_DOT_FILE && offset == 0) pass.hash.see_first_block(block);
        try {
            pass.reader.add(*entry, pass);
            return 0;
        } catch (...) {
            pass.failure = std::current_exception();
            return DIRENT_ABORT;
        }
    }

    void add(const ext2_dir_entry& entry, const Pass& pass) {
        const std::string_view stored(&entry.name[0],
                                      static_cast<std::size_t>(ext2fs_dirent_name_len(&entry)));
        if (stored == "." || stored == "..") return;
        if (pass.encrypted) {
            names_ += to_base64(stored);
        } else {
            names_ += stored;
        }
        std::replace(names_.begin() + static_cast<std::ptrdiff_t>(name_starts_.back()), names_.end(), '/',
                     '_');
        const Inode* inode = pass.inodes.find(entry.inode);
        if (inode != nullptr && inode->kind == Inode::Kind::directory) names_ += '/';
        name_starts_.push_back(names_.size());
        numbers_.push_back(entry.inode);
        hashes_.push_back(pass.hash.of(entry).value_or(0));
    }

    [[nodiscard]] std::string_view name_at(std::uint32_t index) const {
        return std::string_view(names_).substr(name_starts_[index],
                                               name_starts_[index + 1] - name_starts_[index]);
    }

    [[nodiscard]] std::vector<std::uint32_t> order_by_name() const {
        std::string_view common = name_at(0);
        for (std::uint32_t index = 1; index < numbers_.size() && !common.empty(); ++index)
            common = {common.begin(), std::ranges::mismatch(common, name_at(index)).in1};
        std::vector<std::uint64_t> keys(numbers_.size());
        for (std::uint32_t index = 0; index < keys.size(); ++index)
            keys[index] = start_as_key(name_at(index).substr(common.size()));
        std::vector<std::uint32_t> order = order_of(keys);
        for (auto first = order.begin(); first != order.end();) {
            const auto last = std::find_if(first, order.end(),
                                           [&](std::uint32_t other) { return keys[other] != keys[*first]; });
            if (last - first > 1)
                std::ranges::sort(first, last, {}, [this](std::uint32_t index) { return name_at(index); });
            first = last;
        }
        return order;
    }

    [[nodiscard]] Directory sorted() const {
        Directory directory;
        if (numbers_.empty()) return directory;
        const std::vector<std::uint32_t> listed = ranks_of(hashes_);
        const std::vector<std::uint32_t> by_inode = ranks_of(numbers_);
        directory.entries.reserve(numbers_.size());
        directory.names.reserve(names_.size());
        for (const std::uint32_t index : order_by_name()) {
            const std::string_view name = name_at(index);
            directory.names += name;
            directory.entries.push_back({.inode = static_cast<ext2_ino_t>(numbers_[index]),
                                         .name_size = static_cast<std::uint32_t>(name.size()),
                                         .rank = {.listed = listed[index], .by_inode = by_inode[index]}});
        }
        return directory;
    }

    ext2_filsys handle_;
    // In the order in which the entries are stored.
    std::string names_;
    std::vector<std::size_t> name_starts_{0};
    std::vector<std::uint64_t> numbers_;
    std::vector<std::uint64_t> hashes_;
};

}  // namespace

DirectoryTable::DirectoryTable(Readers& readers, InodeTable& inodes)
    : file_system_(readers.file_system()), inodes_(inodes) {
    inodes.for_each([this](const Inode& inode) {
        if (inode.kind == Inode::Kind::directory) numbers_.push_back(inode.number);
    });
    slots_ = std::vector<Slot>(numbers_.size());
    helpers_ = readers.start_helpers([this](const FileSystem& file_system, Arena& /*arena*/) {
        for (std::size_t index = next_++; index < slots_.size(); index = next_++) read(index, file_system);
    });
}

void DirectoryTable::read(std::size_t index, const FileSystem& file_system) {
    Slot& slot = slots_[index];
    const std::scoped_lock lock(slot.mutex);
    if (slot.is_read) return;
    slot.directory = DirectoryReader(file_system).read(numbers_[index], inodes_);
    slot.is_read = true;
}

Directory DirectoryTable::take(const Inode& directory) {
    const auto index =
        static_cast<std::size_t>(std::ranges::lower_bound(numbers_, directory.number) - numbers_.begin());
    // Rather than wait for the helper that is reading it, this thread reads ahead too.
    while (!std::unique_lock(slots_[index].mutex, std::try_to_lock).owns_lock()) {
        const std::size_t ahead = next_++;
        if (ahead >= slots_.size()) break;
        read(ahead, file_system_);
    }
    read(index, file_system_);
    return std::move(slots_[index].directory);
}

}  // namespace fsshare::image
