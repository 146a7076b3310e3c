#pragma once

#include <optional>
#include <string_view>

#include "fsshare/host/host.hpp"

namespace fsshare {

/// No option or feature of such a file system hinders its defragmenter.
[[nodiscard]] bool can_always_defragment(std::string_view type);

/// Whether this file system's own tool can move its files. In doubt it cannot, as a copy works everywhere.
[[nodiscard]] bool can_defragment(const Mount& mount, const std::optional<Device>& device);

/// Those of `FileLayout::Trait` that a file's flags tell, on a file system of that type.
[[nodiscard]] unsigned traits_from_flags(int descriptor, std::string_view type);

}  // namespace fsshare
