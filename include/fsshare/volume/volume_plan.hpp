#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// A file system to make for a trial, and the state to bring it into.
struct VolumePlan {
    std::string type;
    Bytes size;
    /// As the user wrote them; empty for none.
    std::string mkfs_options = {};
    std::string mount_options = {};
    std::optional<Bytes> readahead = {};
    /// The share of it that other files hold in the end.
    double fill = 0;
    /// How many times its size is allocated and freed first.
    std::int64_t age = 0;

    [[nodiscard]] bool has_other_files() const { return fill > 0 || age > 0; }
};

/// Why this machine cannot make it, or why its options are refused. Makes nothing.
[[nodiscard]] std::optional<std::string> obstacle_to(const VolumePlan& plan);

}  // namespace fsshare
