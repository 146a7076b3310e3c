#include "watchdog.hpp"

#include <algorithm>

namespace fsshare::cluster {

std::optional<std::size_t> Watchdog::note_tick(bool has_progressed) {
    constexpr Seconds longest_between_signs{5};
    for (Seconds& silence : silence_) silence += tick;
    since_telling_ += tick;
    if (!has_progressed) return std::nullopt;
    if (rank_ == 0) hear_from(0);
    if (!timeout || ranks_ == 1 || since_telling_ < std::min(*timeout / 8, longest_between_signs))
        return std::nullopt;
    since_telling_ = {};
    return rank_ == 0 ? 1 : 0;
}

std::optional<std::size_t> Watchdog::silent_rank() const {
    const auto longest = std::ranges::max_element(silence_);
    if (!timeout || longest == silence_.end() || *longest <= *timeout) return std::nullopt;
    return static_cast<std::size_t>(longest - silence_.begin());
}

}  // namespace fsshare::cluster
