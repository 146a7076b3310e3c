#pragma once

#include <sys/types.h>

#include <functional>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// A process that undoes what the kernel would keep. It does so when this object goes, and also when our
/// process dies, even of SIGKILL.
class Janitor {
public:
    /// `clean_up` runs in a forked copy without our descriptors, so it may only make system calls.
    explicit Janitor(const std::function<void()>& clean_up);
    Janitor(const Janitor&) = delete;
    Janitor& operator=(const Janitor&) = delete;
    /// Waits until it is done.
    ~Janitor();

private:
    File lifeline_{-1, {}};
    pid_t id_ = 0;
};

}  // namespace fsshare
