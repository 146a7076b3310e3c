#pragma once

#include "fsshare/result/result.hpp"

namespace fsshare {

/// Throws InputError, naming the difference, unless an execution of `next` measures what `stored` did.
/// Returns warnings of the differences that can be borne.
[[nodiscard]] std::vector<Note> check_appendable(const ResultHeader& stored, const ResultHeader& next);

}  // namespace fsshare
