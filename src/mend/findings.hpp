#pragma once

#include <string>
#include <vector>

#include "fsshare/mend/mend.hpp"

namespace fsshare::mend {

/// What was gained, what was moved, and what was left and why, in plain sentences.
[[nodiscard]] std::vector<std::string> findings_of(const Account& account);

[[nodiscard]] const char* name_of(Outcome outcome);
/// Nothing for a file that a dry run would mend.
[[nodiscard]] std::optional<std::uint64_t> fragments_after(const Account& account, std::uint32_t file);

}  // namespace fsshare::mend
