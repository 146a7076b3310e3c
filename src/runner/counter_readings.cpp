#include "fsshare/runner/counter_readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/os/topdown.hpp"
#include "fsshare/result/measurement.hpp"

namespace fsshare {

void add_counts(Fields& readings, const std::vector<std::string>& names,
                const std::vector<std::optional<double>>& counts, double units) {
    const std::vector<std::string> events = counted_events(names);
    const auto is_share = [&events](std::size_t index) {
        return std::ranges::count(topdown_shares, events[index]) > 0;
    };
    double slots = 0;
    for (std::size_t index = 0; index < events.size(); ++index) {
        if (is_share(index)) slots += counts[index].value_or(NAN);
    }
    for (std::size_t index = 0; index < events.size(); ++index) {
        const std::optional<double>& count = counts[index];
        const double whole = is_share(index) ? slots : units;
        readings.set(reading::counter_prefix + events[index], count && whole > 0 ? *count / whole : Value());
    }
}

std::vector<Note> check_counters(const std::vector<std::string>& names) {
    const CounterGroup group(names, Counted::this_thread);
    const std::vector<std::string> events = counted_events(names);
    std::map<std::string, std::vector<std::string>> by_reason;
    for (std::size_t index = 0; index < events.size(); ++index) {
        if (const std::optional<std::string>& reason = group.obstacle(index)) {
            by_reason[*reason].push_back(events[index]);
        }
    }
    std::vector<Note> notes;
    notes.reserve(by_reason.size() + 1);
    for (const auto& [reason, counters] : by_reason) {
        notes.push_back(
            {.code = "counter_unavailable"_code,
             .message = fmt::format("Unavailable as a counter: {}; {}.", listed(counters, "and"), reason)});
    }
    if (group.user_mode_only()) {
        notes.push_back({.code = "user_mode_counters"_code,
                         .message = "Without privilege, the counters leave out what happens in the kernel."});
    }
    return notes;
}

}  // namespace fsshare
