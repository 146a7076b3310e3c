#include "fsshare/runner/counter_readings.hpp"

#include <fmt/format.h>

#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/result/measurement.hpp"

namespace fsshare {

void add_counts(Fields& readings, const std::vector<std::string>& names,
                const std::vector<std::optional<double>>& counts, double units) {
    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::optional<double>& count = counts[index];
        readings.set(reading::counter_prefix + names[index], count ? *count / units : Value());
    }
}

std::vector<Note> check_counters(const std::vector<std::string>& names) {
    const CounterGroup group(names, false);
    std::map<std::string, std::vector<std::string>> by_reason;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (const std::optional<std::string>& reason = group.obstacle(index)) {
            by_reason[*reason].push_back(names[index]);
        }
    }
    std::vector<Note> notes;
    notes.reserve(by_reason.size() + 1);
    for (const auto& [reason, counters] : by_reason) {
        notes.push_back(
            {.code = "counter_unavailable",
             .message = fmt::format("Unavailable as a counter: {}; {}.", listed(counters, "and"), reason)});
    }
    if (group.user_mode_only()) {
        notes.push_back({.code = "user_mode_counters",
                         .message = "Without privilege, the counters leave out what happens in the kernel."});
    }
    return notes;
}

}  // namespace fsshare
