#pragma once

#include <chrono>
#include <string>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

class Stopwatch {
public:
    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Sleeps, and throws Stopped if a signal has asked us to stop.
void pause_for(Seconds duration);

/// The present in UTC: `2026-01-31T09:05:00Z`.
[[nodiscard]] std::string timestamp();

}  // namespace fsshare
