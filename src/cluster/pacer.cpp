#include "pacer.hpp"

#include <utility>

#include "fsshare/os/signals.hpp"

namespace fsshare::cluster {

std::optional<std::string> Pacer::run(const std::function<void()>& work) {
    std::optional<std::string> failure;
    bool is_well = false;
    if (mode_ == Mode::in_turn) world_.wait_for_turn();
    try {
        world_.interruptible(work);
        is_well = true;
    } catch (const Stopped&) {
        if (signal_asked_to_stop()) throw;
    } catch (const std::exception& error) {
        if (world_.is_broken()) throw;
        failure = error.what();
        world_.raise_alarm(world_.blame({.rank = world_.rank(), .message = *failure}));
    }
    if (mode_ == Mode::in_turn) world_.pass_turn();
    if (mode_ == Mode::together && !has_met_at_start_) meet_at_start(is_well);
    after_timing();
    return failure;
}

void Pacer::before_timing() {
    if (mode_ == Mode::together && !meet_at_start(true)) throw Stopped();
}

bool Pacer::meet_at_start(bool is_ready) {
    has_met_at_start_ = true;
    if (!world_.all_agree(is_ready)) return false;
    // That wait may have been long, and its sleeps with it. After this one, all ranks are wide awake.
    world_.barrier(Pace::keen);
    watch_ = {};
    world_.release();
    is_timing_ = true;
    return true;
}

void Pacer::after_timing() {
    if (!std::exchange(is_timing_, false)) return;
    world_.barrier(Pace::keen);
    time_ = watch_.elapsed();
}

}  // namespace fsshare::cluster
