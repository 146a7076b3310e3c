#pragma once

#include "order.hpp"

namespace fsshare::commands {

/// Tells whether this process's descendants are at work, by looking at what they have done now and then.
class WorkWatch {
public:
    WorkWatch();

    /// True if it has looked.
    bool look_if_due();
    void look();
    [[nodiscard]] Seconds time_to_next_look() const;

    /// Between the last two looks. A server that only wakes now and then is not.
    [[nodiscard]] bool is_busy() const { return is_busy_; }
    [[nodiscard]] bool was_ever_busy() const { return was_ever_busy_; }
    /// Until it has been busy, the time since this object was made.
    [[nodiscard]] Moment last_busy() const { return last_busy_; }
    /// The same without single moments of work, such as a heartbeat.
    [[nodiscard]] Moment last_steadily_busy() const { return last_steadily_busy_; }
    /// What storage has moved for them.
    [[nodiscard]] Bytes storage() const;
    /// More than it takes to load a program.
    [[nodiscard]] bool has_used_storage() const;
    /// At the last look that found any.
    [[nodiscard]] const Texts& programs() const { return programs_; }

private:
    TreeProgress at_first_;
    TreeProgress so_far_;
    Moment last_look_;
    Moment last_busy_;
    Moment last_steadily_busy_;
    int busy_looks_in_a_row_ = 0;
    Seconds pause_;
    bool was_awake_ = false;
    bool is_busy_ = false;
    bool was_ever_busy_ = false;
    int looks_with_storage_ = 0;
    Texts programs_;
};

/// Given what storage moved for company in each of some equal stretches of time: where its first long spell
/// of heavy use begins, and how long the one at the end is. A backup may load an index, think, and only then
/// start.
struct Spells {
    std::size_t first_long = 0;
    std::size_t length_of_last = 0;
};
[[nodiscard]] Spells spells_in(const std::vector<Bytes>& moved);

}  // namespace fsshare::commands
