#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/os/file.hpp"

namespace fsshare::image {

struct Partition {
    int number;
    Bytes offset;
    Bytes size;
    /// As `ext_size_at` gives it.
    std::optional<Bytes> ext_size;
};

/// Works out the sector size, which a table does not record. Leaves out the container of logical partitions.
[[nodiscard]] std::vector<Partition> partitions_of(const File& image, Bytes size);

/// libblkid's name for what a stretch holds. A size of 0 means up to the end.
[[nodiscard]] std::optional<std::string> content_type(const File& image, Bytes offset, Bytes size);

/// The first sector announces a GPT, and none can be read.
[[nodiscard]] bool has_lost_its_gpt(const File& image);

}  // namespace fsshare::image
