#include "fsshare/os/usage.hpp"

#include <sys/resource.h>

#include "fsshare/os/sysfs.hpp"

namespace fsshare {

namespace {

Usage usage_of(int who) {
    rusage used{};
    ::getrusage(who, &used);
    const auto seconds = [](const timeval& time) {
        return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
    };
    return {.time = std::chrono::system_clock::now().time_since_epoch(),
            .user_time = seconds(used.ru_utime),
            .system_time = seconds(used.ru_stime),
            .voluntary_switches = used.ru_nvcsw,
            .involuntary_switches = used.ru_nivcsw,
            .minor_faults = used.ru_minflt,
            .major_faults = used.ru_majflt};
}

}  // namespace

Usage process_usage() {
    return usage_of(RUSAGE_SELF);
}

Usage usage_of_children() {
    return usage_of(RUSAGE_CHILDREN);
}

MigrationCount::Counts MigrationCount::by_thread() {
    Counts counts;
    for (const std::string& thread : linked_entries("/proc/self/task")) {
        if (const auto count = read_named_number(thread + "/sched", "se.nr_migrations")) {
            counts[thread] = *count;
        }
    }
    return counts;
}

std::optional<std::int64_t> MigrationCount::so_far() const {
    if (at_start_.empty()) return std::nullopt;
    std::uint64_t sum = 0;
    for (const auto& [thread, count] : by_thread()) {
        const auto before = at_start_.find(thread);
        sum += count - (before != at_start_.end() ? before->second : 0);
    }
    return static_cast<std::int64_t>(sum);
}

}  // namespace fsshare
