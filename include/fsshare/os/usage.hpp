#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// What all threads of this process have used up to a moment.
struct Usage {
    /// Since 1970.
    Seconds time{};
    Seconds user_time{};
    Seconds system_time{};
    std::int64_t voluntary_switches = 0;
    std::int64_t involuntary_switches = 0;
    std::int64_t minor_faults = 0;
    std::int64_t major_faults = 0;
};

/// One system call, so it may stand next to a timing.
[[nodiscard]] Usage process_usage();

/// Of the children that were waited for, with theirs.
[[nodiscard]] Usage usage_of_children();

/// Counts how often this process's threads move to another CPU. The kernel forgets a thread that ends.
class MigrationCount {
public:
    MigrationCount() : at_start_(by_thread()) {}
    /// Unknown where the kernel hides its scheduler's statistics.
    [[nodiscard]] std::optional<std::int64_t> so_far() const;

private:
    using Counts = std::map<std::string, std::uint64_t>;
    static Counts by_thread();

    Counts at_start_;
};

}  // namespace fsshare
