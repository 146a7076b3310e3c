#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// As perf calls them, in the spelling of `normal_word`.
[[nodiscard]] std::vector<std::string> counter_names();
[[nodiscard]] bool counts_nanoseconds(std::string_view name);

/// Performance counters of the calling thread, as one group that is counted whole or not at all.
class CounterGroup {
public:
    /// With `inherited`, threads that are started later count too. A counter that cannot be had is left out.
    CounterGroup(const std::vector<std::string>& names, bool inherited);

    void start() const;
    void stop() const;

    /// In the order of the names. Nothing for one that was left out, or did not count all the time.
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

    Member open(const std::string& name, bool inherited);

    std::vector<Member> members_;
    int leader_ = -1;
    bool user_mode_only_ = false;
};

}  // namespace fsshare
