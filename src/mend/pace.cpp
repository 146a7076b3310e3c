#include "pace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/units.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::mend {
namespace {

constexpr double steps_of_a_byte = 3;
/// Between two looks at the signals and the progress.
constexpr Seconds glance{0.1};

}  // namespace

void Pace::begin(Bytes total) {
    watch_ = {};
    total_ = total.real();
    done_ = 0;
    due_ = shown_ = {};
}

void Pace::step(Bytes bytes) {
    stop_if_asked();
    done_ += bytes.real() / steps_of_a_byte;
    show();
    if (!rate_) return;
    // A slow spell earns no burst afterwards.
    due_ =
        std::max(due_, watch_.elapsed() - glance) + Seconds(bytes.real() / steps_of_a_byte / rate_->real());
    while (watch_.elapsed() < due_) pause_for(std::min(glance, due_ - watch_.elapsed()));
}

void Pace::reach(Bytes done) {
    done_ = done.real();
    show();
}

void Pace::show() {
    const Seconds now = watch_.elapsed();
    if (now < shown_ + glance || done_ <= 0) return;
    shown_ = now;
    const double done = std::min(done_, total_);
    listener_.show_progress(
        {.spent = {.time = now},
         .left = now * (total_ / done - 1),
         .step = fmt::format("mending, {} of {}", rounded_sum(done), rounded_sum(total_))});
}

}  // namespace fsshare::mend
