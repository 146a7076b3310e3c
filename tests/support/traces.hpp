#pragma once

#include <string>

namespace fsshare::test {

/// Each call of that name on a file under a folder `target`, from a log of `strace -y -s0`, as `a4096 `: the
/// file by first appearance, then the offset. With `with_sizes`, as `a4096+512 `.
[[nodiscard]] std::string calls_in(const std::string& log_path, const std::string& call,
                                   bool with_sizes = false);

}  // namespace fsshare::test
