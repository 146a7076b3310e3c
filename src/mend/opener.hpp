#pragma once

#include "batch.hpp"

namespace fsshare::mend {

/// Opens the scanned files again, without changing their times. Below a root it follows no link, so that
/// neither a long path nor a swapped link can mislead it.
class Opener {
public:
    explicit Opener(const Layout& layout) : layout_(layout) {}

    /// Throws SystemError.
    [[nodiscard]] Part open(std::uint32_t index);

private:
    void enter(std::string_view directory);

    const Layout& layout_;
    std::string_view path_;
    std::shared_ptr<const File> directory_;
};

}  // namespace fsshare::mend
