#pragma once

#include "fsshare/base/cpu_list.hpp"

namespace fsshare {

// All are about the calling thread. Threads and processes that it starts later inherit the setting.

[[nodiscard]] CpuList allowed_cpus();
/// Those that it could be pinned to, wherever it is pinned now.
[[nodiscard]] CpuList reachable_cpus();
/// False if none of them can be used.
bool try_to_pin_to(const CpuList& cpus) noexcept;
/// Throws InputError, and changes nothing, unless every one of them can be used.
void pin_to(const CpuList& cpus);

/// Keeps the thread on one CPU for as long as this lives.
class Pinned {
public:
    /// On the one where it runs now, if pinning is allowed.
    Pinned();
    /// Throws as `pin_to` does.
    explicit Pinned(std::uint32_t cpu);
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
    ~Pinned();

private:
    CpuList before_;
};

/// The lowest real-time priority: above all ordinary work, below the kernel's own threads.
/// Throws InputError where it is not allowed.
void become_realtime();

}  // namespace fsshare
