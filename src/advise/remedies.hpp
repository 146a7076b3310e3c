#pragma once

#include "fsshare/advise/advice.hpp"

namespace fsshare {

/// One for each cell that tries a key which has a known call or command, by gain.
[[nodiscard]] std::vector<Remedy> remedies_in(std::span<const Report> reports);

}  // namespace fsshare
