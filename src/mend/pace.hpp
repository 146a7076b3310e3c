#pragma once

#include "fsshare/driver/listener.hpp"
#include "fsshare/os/clock.hpp"

namespace fsshare::mend {

/// Holds the work to a rate, and shows its progress. Each byte goes through three steps: it is read, written
/// and moved.
class Pace {
public:
    Pace(std::optional<Bytes> rate, Listener& listener) : rate_(rate), listener_(listener) {}

    /// The most that should go to the disk at once.
    [[nodiscard]] Bytes burst() const { return rate_.value_or(Bytes::max()); }

    void begin(Bytes total);
    /// So many bytes are about to go through one step. Throws Stopped.
    void step(Bytes bytes);
    /// All up to there is done, or was left.
    void reach(Bytes done);

private:
    void show();

    std::optional<Bytes> rate_;
    Listener& listener_;
    Stopwatch watch_;
    double total_ = 0;
    double done_ = 0;
    Seconds due_{};
    Seconds shown_{};
};

}  // namespace fsshare::mend
