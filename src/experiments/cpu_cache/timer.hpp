#pragma once

#include <chrono>
#include <cstdint>

#include "fsshare/base/quantity.hpp"

namespace fsshare::cpu_cache {

/// The cycle counter where its rate is constant, and otherwise the monotonic clock.
class Timer {
public:
    /// Finds the counter's rate once, which takes a moment.
    [[nodiscard]] static const Timer& get();

    /// Earlier instructions have finished, and later ones have not begun.
    [[nodiscard]] std::uint64_t now() const {
        if (!counts_cycles_) {
            return static_cast<std::uint64_t>(
                std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
        }
        std::uint64_t ticks = 0;  // NOLINT(misc-const-correctness): the assembly writes it
#if defined(__x86_64__)
        asm volatile("lfence; rdtsc; lfence; shlq $32, %%rdx; orq %%rdx, %0"
                     : "=a"(ticks)
                     :
                     : "rdx", "cc", "memory");
#elif defined(__aarch64__)
        asm volatile("dsb ld; isb; mrs %0, cntvct_el0; isb" : "=r"(ticks) : : "memory");
#endif
        return ticks;
    }

    [[nodiscard]] Seconds tick() const { return tick_; }
    [[nodiscard]] const char* name() const { return counts_cycles_ ? "cycle_counter" : "monotonic_clock"; }

private:
    Timer();

    bool counts_cycles_ = false;
    Seconds tick_{1e-9};
};

}  // namespace fsshare::cpu_cache
