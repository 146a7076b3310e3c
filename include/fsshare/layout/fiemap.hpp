#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

class File;

/// Asks the kernel where a file lies. For regular files only: XFS logs corruption for a FIFO.
class FiemapReader {
public:
    /// With `sync`, dirty data is placed first.
    explicit FiemapReader(bool sync);

    /// Hands over each raw record, in the order of the file. Returns 0, or an errno value. Knowing that the
    /// file has no more than `allocated` spares the kernel a search of the hole after its end.
    [[nodiscard]] int read(int descriptor, const std::function<void(const Extent&)>& take,
                           Bytes allocated = {});

    /// The joined extents of that part of the file, cut to it. Throws SystemError.
    [[nodiscard]] std::vector<Extent> extents_of(const File& file, Bytes from = {}, Bytes to = Bytes::max());

    /// Whether that errno value means that the file system has no FIEMAP.
    [[nodiscard]] static bool is_unsupported(int error);

private:
    [[nodiscard]] int read_part(int descriptor, const std::function<void(const Extent&)>& take, Bytes from,
                                Bytes to);
    [[nodiscard]] int ask(int descriptor, Bytes start, Bytes length, std::uint32_t records);

    bool sync_;
    std::vector<std::uint64_t> request_;
};

/// By GETFSMAP, which ext4 and XFS answer without privilege. Nothing where there is none.
[[nodiscard]] std::optional<FreeSpace> read_free_space(const File& file);

}  // namespace fsshare
