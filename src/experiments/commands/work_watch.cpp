#include "work_watch.hpp"

#include <algorithm>
#include <utility>

#include "command_tree.hpp"

namespace fsshare::commands {
namespace {

// docs/real-programs.md states these.
constexpr Seconds shortest_pause_between_looks{0.01};
constexpr double share_of_a_cpu_at_work = 0.25;
constexpr Bytes moved_at_work = 64_KiB;
constexpr Bytes more_than_a_program = 1_MiB;
constexpr int looks_that_show_steady_use = 4;

}  // namespace

WorkWatch::WorkWatch()
    : at_first_(progress_of_descendants()),
      so_far_(at_first_),
      last_look_(now()),
      last_busy_(last_look_),
      last_steadily_busy_(last_look_),
      pause_(shortest_pause_between_looks) {}

Seconds WorkWatch::time_to_next_look() const {
    return pause_ - (now() - last_look_);
}

bool WorkWatch::look_if_due() {
    if (time_to_next_look() > Seconds{}) return false;
    look();
    return true;
}

void WorkWatch::look() {
    const Moment start = now();
    const TreeState state = look_at_descendants();
    const TreeProgress all = progress_of_descendants();
    const TreeProgress more = all.since(std::exchange(so_far_, all));
    const bool is_awake = state.runnable + state.blocked > 0;
    // On a crowded machine, a busy process may get hardly any CPU time.
    const bool stays_awake = std::exchange(was_awake_, is_awake) && is_awake;
    const Seconds stretch = std::max<Seconds>(start - last_look_, shortest_pause_between_looks);
    is_busy_ = stays_awake || more.cpu_time > stretch * share_of_a_cpu_at_work ||
               more.moved >= moved_at_work || more.read + more.written >= moved_at_work;
    if (more.read + more.written > Bytes{0}) ++looks_with_storage_;
    if (is_busy_) last_busy_ = start;
    busy_looks_in_a_row_ = is_busy_ ? busy_looks_in_a_row_ + 1 : 0;
    if (busy_looks_in_a_row_ >= looks_that_show_steady_use || more.moved + more.read >= more_than_a_program)
        last_steadily_busy_ = start;
    was_ever_busy_ = was_ever_busy_ || is_busy_;
    if (!state.processes.empty()) programs_ = programs_of(state.processes);
    last_look_ = start;
    // Looking at a large tree takes at most a tenth of the time.
    pause_ = std::clamp<Seconds>((now() - start) * 10, shortest_pause_between_looks, Seconds(0.1));
}

Bytes WorkWatch::storage() const {
    const TreeProgress all = so_far_.since(at_first_);
    return all.read + all.written;
}

bool WorkWatch::has_used_storage() const {
    return storage() >= more_than_a_program || looks_with_storage_ >= looks_that_show_steady_use;
}

Spells spells_in(const std::vector<Bytes>& moved) {
    const Bytes heavy = moved.empty() ? Bytes{0} : std::ranges::max(moved) / 16;
    // The length of the spell that ends at each.
    std::vector<std::size_t> lengths{0};
    for (const Bytes own : moved) lengths.push_back(own > heavy ? lengths.back() + 1 : 0);
    const std::size_t long_enough = (std::ranges::max(lengths) + 1) / 2;
    return {
        .first_long =
            static_cast<std::size_t>(std::ranges::find(lengths, long_enough) - lengths.begin()) - long_enough,
        .length_of_last = lengths.back()};
}

}  // namespace fsshare::commands
