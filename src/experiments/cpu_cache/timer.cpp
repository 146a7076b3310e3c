#include "timer.hpp"

#include <algorithm>
#include <thread>

#include "fsshare/base/text.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare::cpu_cache {
namespace {

bool counter_is_invariant() {
#if defined(__x86_64__)
    const std::string flags = read_named_text("/proc/cpuinfo", "flags").value_or("");
    return std::ranges::count(split(flags, ' '), "constant_tsc") > 0 &&
           std::ranges::count(split(flags, ' '), "nonstop_tsc") > 0;
#elif defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

}  // namespace

const Timer& Timer::get() {
    static const Timer timer;
    return timer;
}

Timer::Timer() : counts_cycles_(counter_is_invariant()) {
    if (!counts_cycles_) return;
    const Stopwatch watch;
    // Of several tries, the one that nothing came between.
    const auto both = [&] {
        std::pair<std::uint64_t, Seconds> best;
        Seconds narrowest = Seconds::max();
        for (int attempt = 0; attempt < 8; ++attempt) {
            const Seconds before = watch.elapsed();
            const std::uint64_t ticks = now();
            if (const Seconds width = watch.elapsed() - before; width < narrowest) {
                std::tie(best, narrowest) = std::pair(std::pair(ticks, before), width);
            }
        }
        return best;
    };
    const auto [first_ticks, first_time] = both();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const auto [last_ticks, last_time] = both();
    tick_ = (last_time - first_time) / static_cast<double>(last_ticks - first_ticks);
}

}  // namespace fsshare::cpu_cache
