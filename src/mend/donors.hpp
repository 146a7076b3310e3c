#pragma once

#include "batch.hpp"

namespace fsshare::mend {

/// A directory on the batch's mount in which this user can make files: that of a part, or one above it, or a
/// temporary one. Throws SystemError.
[[nodiscard]] File home_for_donors(Batch& batch);

/// An empty file without a name, which the kernel removes however we end.
[[nodiscard]] std::shared_ptr<const File> new_donor(const File& home);

/// Reserves the blocks of the whole batch in one donor, and hands them out in the order in which they lie. A
/// segment's slot and its offset in its file are alike up to `alignment`.
void share_out_a_slab(Batch& batch, const std::shared_ptr<const File>& slab, Bytes block, Bytes alignment);

/// Frees their blocks at once. After a mere close, XFS would go on calling them shared for a while.
void empty_donors(Batch& batch);

}  // namespace fsshare::mend
