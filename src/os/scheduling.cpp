#include "fsshare/os/scheduling.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <numeric>

#include "fsshare/base/error.hpp"

namespace fsshare {
namespace {

/// One `cpu_set_t` holds 1,024 CPUs, and a kernel may have eight times as many.
using Mask = std::array<cpu_set_t, 8>;

}  // namespace

bool try_to_pin_to(const CpuList& cpus) noexcept {
    Mask mask{};
    for (const std::uint32_t cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
    return ::sched_setaffinity(0, sizeof mask, mask.data()) == 0;
}

CpuList allowed_cpus() {
    Mask mask{};
    if (::sched_getaffinity(0, sizeof mask, mask.data()) != 0) return {};
    CpuList cpus;
    for (std::uint32_t cpu = 0; cpu < sizeof mask * 8; ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
    }
    return cpus;
}

CpuList reachable_cpus() {
    const CpuList before = allowed_cpus();
    CpuList all(sizeof(Mask) * 8);
    std::iota(all.begin(), all.end(), 0U);
    try_to_pin_to(all);
    all = allowed_cpus();
    try_to_pin_to(before);
    return all;
}

void pin_to(const CpuList& cpus) {
    const CpuList before = allowed_cpus();
    const int error = try_to_pin_to(cpus) ? 0 : errno;
    // The kernel silently leaves out CPUs that are offline or outside the cpuset.
    if (error == 0 && allowed_cpus() == cpus) return;
    try_to_pin_to(before);
    if (error != 0 && error != EINVAL) {
        throw InputError(
            fmt::format("cpu: pinning is not allowed here ({}); leave the key out", error_text(error)));
    }
    throw InputError(
        fmt::format("cpu: cannot run on {}, as a CPU there is missing, offline or outside this process's "
                    "cpuset; choose from {}",
                    format_cpu_list(cpus), format_cpu_list(before)));
}

Pinned::Pinned() : before_(allowed_cpus()) {
    if (const int cpu = ::sched_getcpu(); cpu >= 0) try_to_pin_to({static_cast<std::uint32_t>(cpu)});
}

Pinned::Pinned(std::uint32_t cpu) : before_(allowed_cpus()) {
    pin_to({cpu});
}

Pinned::~Pinned() {
    try_to_pin_to(before_);
}

void become_realtime() {
    sched_param lowest{};
    lowest.sched_priority = ::sched_get_priority_min(SCHED_RR);
    if (::sched_setscheduler(0, SCHED_RR, &lowest) == 0) return;
    const int error = errno;
    throw InputError(fmt::format(
        "priority: realtime is not allowed here ({}). It needs {}; or use --set priority=normal",
        error_text(error),
        ::geteuid() == 0 ? "CAP_SYS_NICE and real-time runtime in this cgroup, which containers often lack"
                         : "root, CAP_SYS_NICE or `ulimit -r 1`"));
}

}  // namespace fsshare
