#pragma once

#include <cstddef>
#include <span>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

class File;

/// Owns a memory mapping.
class Mapping {
public:
    enum class Pages : bool { faulted_in, untouched };

    /// Page-aligned memory. Faulting it in now spares a timed loop that cost.
    explicit Mapping(Bytes size, Pages pages = Pages::faulted_in);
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
