#pragma once

#include <cstdint>

#include "fsshare/driver/listener.hpp"

namespace fsshare::cli {

/// One line on standard error, if that is a terminal. It has no thread and no timer: it draws only when it
/// is told to, between trials.
class ProgressBar final : public Listener {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() override { end_progress(); }

    void tell(std::string_view message) override;
    void show_progress(const Progress& progress) override;
    void end_progress() override;

private:
    double share_ = 0;
    bool drawn_ = false;
};

}  // namespace fsshare::cli
