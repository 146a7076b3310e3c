#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "fsshare/io/company.hpp"

namespace fsshare::streams {

/// A file to read, or a part of one.
struct Portion {
    std::string path;
    Bytes start;
    Bytes size;
};

[[nodiscard]] Bytes size_of(std::span<const Portion> portions);

/// Takes their files out of the page cache.
void evict_portions(std::span<const Portion> portions);

/// Hands out one trial's data to its readers, each byte once.
class Supply {
public:
    /// No passage is longer than `longest`. If it `wraps`, it begins again at its end, and evicts what it
    /// hands out.
    Supply(std::span<const Portion> portions, Bytes longest, bool wraps)
        : portions_(portions), longest_(longest), wraps_(wraps) {}

    /// For any thread. A file that has gone or cannot be opened is passed over.
    bool next(Passage& passage);

    /// How many portions it has begun to hand out.
    [[nodiscard]] std::size_t begun() const;

private:
    std::span<const Portion> portions_;
    Bytes longest_;
    bool wraps_;
    mutable std::mutex mutex_;
    /// It counts on past the end.
    std::size_t next_ = 0;
    Bytes done_;
};

}  // namespace fsshare::streams
