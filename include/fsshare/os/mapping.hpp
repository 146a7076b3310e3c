#pragma once

#include <cstddef>
#include <span>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

class File;

/// Owns a memory mapping.
class Mapping {
public:
    /// Page-aligned memory that is already faulted in, so that a timed loop pays nothing for it.
    explicit Mapping(Bytes size);
    /// A read-only window on a file; nothing is read until it is touched.
    Mapping(const File& file, Bytes offset, Bytes size);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> bytes_;
};

[[nodiscard]] Bytes page_size();

}  // namespace fsshare
