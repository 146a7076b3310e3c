#pragma once

#include <cstdint>

#include "fsshare/runner/runner.hpp"

namespace fsshare::cli {

/// One line on standard error, if that is a terminal. It has no thread and no timer: it draws only when it
/// is told to, between trials.
class ProgressBar {
public:
    explicit ProgressBar(std::uint64_t trials) : trials_(trials) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    void draw(const Progress& progress);
    void clear() noexcept;

private:
    std::uint64_t trials_;
    double share_ = 0;
    bool drawn_ = false;
};

}  // namespace fsshare::cli
