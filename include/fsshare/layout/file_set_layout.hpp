#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "fsshare/layout/measures.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {

/// How a few open files of one file system lie.
struct FileSetLayout {
    Unknown unknown = Unknown::no;
    std::uint64_t fragments = 0;
    /// Both are left out past a quarter of a million pieces, so that memory stays bounded.
    std::optional<std::uint64_t> switches = {};
    std::optional<std::string> strip = {};
};

/// A FIEMAP that fails counts as none: that is no reason to end a run.
[[nodiscard]] FileSetLayout look_at(std::span<const File> files);

}  // namespace fsshare
