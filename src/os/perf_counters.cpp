#include "fsshare/os/perf_counters.hpp"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/topdown.hpp"

namespace fsshare {

struct CounterGroup::Event {
    std::string_view name;
    std::uint32_t type;
    std::uint64_t config;
    /// Without the kernel's part, it would always be zero.
    bool happens_in_kernel = false;
};

namespace {

using Event = CounterGroup::Event;

constexpr Event cache_event(std::string_view name, std::uint64_t cache, bool misses) {
    return {
        .name = name,
        .type = PERF_TYPE_HW_CACHE,
        .config = cache |
                  (std::uint64_t{misses ? PERF_COUNT_HW_CACHE_RESULT_MISS : PERF_COUNT_HW_CACHE_RESULT_ACCESS}
                   << 16U)};
}

constexpr std::array events{
    Event{"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    Event{"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    Event{"cache_references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    Event{"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    Event{"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    Event{"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    cache_event("l1_dcache_loads", PERF_COUNT_HW_CACHE_L1D, false),
    cache_event("l1_dcache_load_misses", PERF_COUNT_HW_CACHE_L1D, true),
    cache_event("l1_icache_load_misses", PERF_COUNT_HW_CACHE_L1I, true),
    cache_event("llc_loads", PERF_COUNT_HW_CACHE_LL, false),
    cache_event("llc_load_misses", PERF_COUNT_HW_CACHE_LL, true),
    cache_event("dtlb_load_misses", PERF_COUNT_HW_CACHE_DTLB, true),
    cache_event("itlb_load_misses", PERF_COUNT_HW_CACHE_ITLB, true),
    Event{"task_clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    Event{"cpu_clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK},
    Event{"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    Event{"minor_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    Event{"major_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    Event{"context_switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, true},
    Event{"cpu_migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, true},
};

bool is_denial(int error) {
    return error == EACCES || error == EPERM;
}

std::string explain(int error, bool in_group) {
    if (is_denial(error)) return "it is not permitted; try root, or `sysctl kernel.perf_event_paranoid=1`";
    if (error == EINVAL && in_group) {
        return "this processor lacks it, or cannot count it along with the others";
    }
    if (error == ENOENT || error == EOPNOTSUPP || error == ENODEV || error == EINVAL) {
        return "this machine lacks it, as virtual ones often do";
    }
    return "perf_event_open failed: " + error_text(error);
}

}  // namespace

std::vector<std::string> counter_names() {
    std::vector<std::string> names;
    names.reserve(events.size() + 1);
    for (const Event& event : events) names.emplace_back(event.name);
    names.emplace_back(topdown_counter);
    return names;
}

std::vector<std::string> counted_events(const std::vector<std::string>& names) {
    std::vector<std::string> counted;
    for (const std::string& name : names) {
        if (normal_word(name) == topdown_counter) {
            counted.insert(counted.end(), topdown_shares.begin(), topdown_shares.end());
        } else {
            counted.push_back(name);
        }
    }
    return counted;
}

bool counts_nanoseconds(std::string_view name) {
    const auto* const event = std::ranges::find(events, normal_word(name), &Event::name);
    return event != events.end() && event->type == PERF_TYPE_SOFTWARE &&
           (event->config == PERF_COUNT_SW_TASK_CLOCK || event->config == PERF_COUNT_SW_CPU_CLOCK);
}

CounterGroup::CounterGroup(const std::vector<std::string>& names, Counted counted) : counted_(counted) {
    for (const std::string& name : names) {
        if (normal_word(name) == topdown_counter) {
            add_topdown();
        } else {
            add(name);
        }
    }
}

void CounterGroup::add(const std::string& name) {
    const auto* const event = std::ranges::find(events, normal_word(name), &Event::name);
    members_.push_back(event == events.end() ? Member{.file = {}, .obstacle = "this fsshare does not know it"}
                                             : open(*event, leader_));
}

void CounterGroup::add_topdown() {
    const std::optional<TopdownEvents> found = find_topdown_events();
    if (!found) {
        slots_.obstacle =
            "the kernel lists no top-down events; Intel's processors have them from Ice Lake on";
    }
    if (found && found->slots) slots_ = open({"slots", found->type, *found->slots}, topdown_leader_);
    for (std::size_t index = 0; index < topdown_shares.size(); ++index) {
        members_.push_back(
            found && !slots_.obstacle
                ? open({topdown_shares.at(index), found->type, found->parts.at(index)}, topdown_leader_)
                : Member{.file = {}, .obstacle = slots_.obstacle});
    }
}

CounterGroup::Member CounterGroup::open(const Event& event, int& leader) {
    const std::string name(event.name);
    perf_event_attr attributes{};
    attributes.size = sizeof attributes;
    attributes.type = event.type;
    attributes.config = event.config;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    if (counted_ != Counted::this_thread) attributes.inherit = 1;
    if (leader < 0) {
        attributes.disabled = 1;
        attributes.pinned = 1;
        if (counted_ == Counted::programs) attributes.enable_on_exec = 1;
    }
    const auto try_open = [&] {
        return static_cast<int>(
            ::syscall(SYS_perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC));
    };
    int descriptor = try_open();
    if (descriptor < 0 && is_denial(errno) && !event.happens_in_kernel) {
        attributes.exclude_kernel = 1;
        attributes.exclude_hv = 1;
        descriptor = try_open();
        user_mode_only_ = user_mode_only_ || descriptor >= 0;
    }
    if (const int error = errno; descriptor < 0 && is_out_of_descriptors(error)) {
        throw SystemError(error, "cannot open the counter " + name);
    }
    if (descriptor < 0) return {.file = {}, .obstacle = explain(errno, leader >= 0)};
    if (leader < 0) leader = descriptor;
    return {.file = File(descriptor, name), .obstacle = {}};
}

// The others count whenever their leader does.
void CounterGroup::start() const {
    for (const int leader : {leader_, topdown_leader_}) {
        if (leader >= 0) ::ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
    }
}

void CounterGroup::stop() const {
    for (const int leader : {leader_, topdown_leader_}) {
        if (leader >= 0) ::ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
    }
}

std::vector<std::optional<double>> CounterGroup::counts() const {
    std::vector<std::optional<double>> counts;
    for (const Member& member : members_) {
        std::array<std::uint64_t, 3> row{};
        const auto& [count, enabled, running] = row;
        const bool whole = member.file &&
                           ::read(member.file->descriptor(), row.data(), sizeof row) == sizeof row &&
                           running > 0 && running == enabled;
        counts.push_back(whole ? std::optional(static_cast<double>(count)) : std::nullopt);
    }
    return counts;
}

}  // namespace fsshare
