#pragma once

#include "fsshare/compare/comparison.hpp"
#include "fsshare/report/first_answer.hpp"

namespace fsshare {

/// `in_full`: the details follow it.
[[nodiscard]] FirstAnswer answer_of(const Comparison& comparison, bool in_full);

}  // namespace fsshare
