#pragma once

#include <string_view>

namespace fsshare::test {

/// Reads `input` as the target's kind of thing, and shows it in every format. False if it was refused.
/// Any other exception, a crash or a sanitizer's report is a bug.
bool try_input(std::string_view target, std::string_view input);

}  // namespace fsshare::test
