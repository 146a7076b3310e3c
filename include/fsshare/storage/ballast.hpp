#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fsshare/io/test_data.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/storage/scratch_files.hpp"

namespace fsshare {

/// A scratch file whose data fills the disk's own cache, and so pushes other data out of it. It is read as
/// the trials read, through the page cache, so that it meets the same caches below.
class Ballast {
public:
    /// A new, empty one. Throws SystemError.
    Ballast(const File& directory, Naming naming);
    /// The one that another process holds, by its `path`. It can only be read.
    explicit Ballast(const std::string& path);

    [[nodiscard]] Bytes size() const { return size_; }
    [[nodiscard]] std::string path() const;

    /// Appends so much, and returns the time until it was on stable storage. Nothing if the space ran out.
    [[nodiscard]] std::optional<Seconds> grow(Bytes more);
    /// Returns the time of that one read, which the kernel does not enlarge.
    [[nodiscard]] Seconds read_spot(Bytes offset, Bytes size);
    /// Reads on from where it last stopped, and from the start after the end: always the oldest part.
    void read_on(Bytes amount);
    void rewind() { next_ = {}; }

private:
    [[nodiscard]] const File& writable() const { return scratch_->files().front(); }
    void read(Bytes offset, Bytes size) const;

    TestData data_{Seed(draw_number())};
    Mapping buffer_{1_MiB};
    File directory_{-1, {}};
    std::unique_ptr<ScratchFiles> scratch_;
    File readable_{-1, {}};
    Bytes size_;
    Bytes next_;
};

}  // namespace fsshare
