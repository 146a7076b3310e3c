#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fsshare/host/host.hpp"

namespace fsshare::doctor {

/// As it must be typed into a shell, on one line and without backticks.
[[nodiscard]] std::string typed(std::string_view path);

struct OptionChange {
    /// As the mount table shows it.
    std::string present;
    std::string opposite;
};

/// How to change the options of the mount that `directory` is on: a command where one is known to work.
[[nodiscard]] std::string how_to_change(const File& directory, const Mount& mount,
                                        const std::vector<OptionChange>& changes);

}  // namespace fsshare::doctor
