#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// As perf calls them, in the spelling of `normal_word`.
[[nodiscard]] std::vector<std::string> counter_names();
[[nodiscard]] bool counts_nanoseconds(std::string_view name);

/// The names, with the four parts of `topdown` in its place.
[[nodiscard]] std::vector<std::string> counted_events(const std::vector<std::string>& names);

/// Whose work is counted.
enum class Counted : std::uint8_t {
    this_thread,
    /// And the threads that it starts later.
    with_threads,
    /// Only the programs that it starts later, from their `exec` on and without `start`.
    programs
};

/// Performance counters, as one group that is counted whole or not at all. `topdown` is a group beside it.
class CounterGroup {
public:
    struct Event;

    /// A counter that cannot be had is left out.
    CounterGroup(const std::vector<std::string>& names, Counted counted);

    void start() const;
    void stop() const;

    /// In the order of `counted_events`. Nothing for one that was left out, or did not count all the time.
    [[nodiscard]] std::vector<std::optional<double>> counts() const;
    /// Why that counter was left out, if it was.
    [[nodiscard]] const std::optional<std::string>& obstacle(std::size_t index) const {
        return members_[index].obstacle;
    }
    /// The kernel's part of the work may not be counted here.
    [[nodiscard]] bool user_mode_only() const { return user_mode_only_; }

private:
    struct Member {
        std::optional<File> file;
        std::optional<std::string> obstacle;
    };

    void add(const std::string& name);
    void add_topdown();
    Member open(const Event& event, int& leader);

    Counted counted_;
    std::vector<Member> members_;
    int leader_ = -1;
    int topdown_leader_ = -1;
    Member slots_;
    bool user_mode_only_ = false;
};

}  // namespace fsshare
