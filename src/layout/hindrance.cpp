#include "fsshare/layout/hindrance.hpp"

#include <algorithm>
#include <array>

namespace fsshare {
namespace {

struct HindranceRow {
    Hindrance hindrance;
    std::string_view name;
    bool yields_to_a_copy;
    std::string_view reason;
};

constexpr auto hindrances = std::to_array<HindranceRow>({
    {Hindrance::none, "none", false, ""},
    {Hindrance::unmovable, "unmovable", true, "The kernel cannot move the blocks of such a file."},
    {Hindrance::no_extents, "no_extents", true, "The kernel cannot move blocks on ext3."},
    {Hindrance::clusters, "clusters", true, "The kernel cannot move blocks on ext4 with bigalloc."},
    {Hindrance::journalled_data, "journalled_data", true,
     "The kernel cannot move blocks under data=journal."},
    {Hindrance::no_reflink, "no_reflink", true,
     "The kernel cannot safely move blocks on XFS without reflink."},
    {Hindrance::fast_commit, "fast_commit", true,
     "Before Linux 7.0, a power cut can lose blocks that were moved on ext4 with fast_commit."},
    {Hindrance::old_btrfs, "old_btrfs", false,
     "Before Linux 5.13, btrfs can lose a write through mmap to blocks that are being moved."},
    {Hindrance::no_journal, "no_journal", false,
     "The file system shows no journal, so a power cut during the move could lose data."},
    {Hindrance::no_barriers, "no_barriers", false,
     "The file system is mounted with nobarrier, so a power cut during the move could lose data."},
    {Hindrance::other_file_system, "other_file_system", false,
     "Mending works only on ext3, ext4, btrfs, and XFS without a real-time device."},
    {Hindrance::read_only, "read_only", false, "A read-only snapshot or mount is never changed."},
    {Hindrance::locked, "locked", false,
     "An immutable, append-only or verity file is never changed; see `lsattr`."},
    {Hindrance::encrypted, "encrypted", false, "The kernel cannot move blocks that fscrypt encrypts."},
    {Hindrance::no_defrag, "no_defrag", false,
     "The no-defrag flag is set; `xfs_io -c 'chattr -f' FILE` clears it."},
});

const HindranceRow& row_for(Hindrance hindrance) {
    return *std::ranges::find(hindrances, hindrance, &HindranceRow::hindrance);
}

}  // namespace

std::string_view name_of(Hindrance hindrance) {
    return row_for(hindrance).name;
}

std::optional<Hindrance> hindrance_named(std::string_view name) {
    const auto* const row = std::ranges::find(hindrances, name, &HindranceRow::name);
    return row != hindrances.end() ? std::optional(row->hindrance) : std::nullopt;
}

std::string_view reason_for(Hindrance hindrance) {
    return row_for(hindrance).reason;
}

bool yields_to_a_copy(Hindrance hindrance) {
    return row_for(hindrance).yields_to_a_copy;
}

}  // namespace fsshare
