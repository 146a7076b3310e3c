#include "trial_warnings.hpp"

#include <fmt/format.h>

#include "fsshare/base/units.hpp"
#include "readings.hpp"

namespace fsshare::cpu_cache {
namespace {

Seconds shortest_for(const Measurement& trial) {
    return Seconds(trial.readings.number(reading::shortest).value_or(0));
}

bool too_short(const Measurement& trial, const Host& /*host*/) {
    return trial.time < shortest_for(trial);
}

std::string explain_too_short(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "Trials are too short to time well: one took {}, and below {} the timer's own cost has a large part "
        "in the figure.",
        format_duration(trial.time), format_duration(shortest_for(trial)));
}

bool rough_counters(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::rough_counters) == true;
}

std::string explain_rough_counters(const Measurement& /*trial*/, const Host& /*host*/) {
    return "A task is shorter than starting and stopping the counters. Their own counts are subtracted, but "
           "what is left is rough. The times are not affected.";
}

bool not_placed(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::placed) == false;
}

std::string explain_not_placed(const Measurement& /*trial*/, const Host& /*host*/) {
    return "Not all of a task's memory lay as `pages` asked: the kernel had no huge page free, or moved a "
           "page.";
}

}  // namespace

std::vector<TrialWarning> trial_warnings() {
    return {
        {.code = "too_short"_code, .applies = too_short, .explain = explain_too_short},
        {.code = "not_placed"_code, .applies = not_placed, .explain = explain_not_placed},
        {.code = "rough_counters"_code, .applies = rough_counters, .explain = explain_rough_counters},
    };
}

}  // namespace fsshare::cpu_cache
