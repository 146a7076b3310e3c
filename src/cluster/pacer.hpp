#pragma once

#include <functional>
#include <optional>

#include "fsshare/cluster/world.hpp"
#include "fsshare/os/clock.hpp"

namespace fsshare::cluster {

/// Keeps the ranks in step through one phase. Every rank goes through all its steps, also one that has failed
/// or takes no part.
class Pacer {
public:
    enum class Mode : std::uint8_t { untimed, together, in_turn };

    Pacer(World& world, Mode mode) : world_(world), mode_(mode) {}

    /// Runs this rank's `work`, which calls `before_timing` and `after_timing`. Returns why it failed, unless
    /// that was only because another did.
    [[nodiscard]] std::optional<std::string> run(const std::function<void()>& work);

    /// Throws `Stopped` if another rank could not get ready.
    void before_timing();
    void after_timing();

    /// On rank 0, for clients that start together: from before the first could start until after the last had
    /// ended.
    [[nodiscard]] Seconds time() const { return time_; }

private:
    bool meet_at_start(bool is_ready);

    World& world_;
    Mode mode_;
    bool has_met_at_start_ = false;
    bool is_timing_ = false;
    Stopwatch watch_;
    Seconds time_{};
};

}  // namespace fsshare::cluster
