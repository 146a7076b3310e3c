#pragma once

#include <functional>

#include "fsshare/os/forked_process.hpp"

namespace fsshare {

/// A process that undoes what the kernel would keep. It does so when this object goes, and also when our
/// process dies, even of SIGKILL.
class Janitor {
public:
    /// `remove` makes a system call and returns its result. It is tried again for a minute while it fails
    /// with EBUSY.
    explicit Janitor(const std::function<int()>& remove);

private:
    ForkedProcess process_;
};

}  // namespace fsshare
