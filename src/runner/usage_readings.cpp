#include "fsshare/runner/usage_readings.hpp"

#include "fsshare/result/measurement.hpp"

namespace fsshare {

void add_usage(Fields& readings, const Usage& before, const Usage& after,
               std::optional<std::int64_t> migrations) {
    // The kernel counts microseconds; the rest would be the subtraction's rounding.
    const auto seconds = [](Seconds time) {
        return Seconds(std::chrono::round<std::chrono::microseconds>(time)).count();
    };
    readings.set(reading::began, seconds(before.time));
    readings.set(reading::user_seconds, seconds(after.user_time - before.user_time));
    readings.set(reading::system_seconds, seconds(after.system_time - before.system_time));
    readings.set(reading::voluntary_switches, after.voluntary_switches - before.voluntary_switches);
    readings.set(reading::involuntary_switches, after.involuntary_switches - before.involuntary_switches);
    readings.set(reading::migrations, value_or_null(migrations));
    readings.set(reading::minor_faults, after.minor_faults - before.minor_faults);
    readings.set(reading::major_faults, after.major_faults - before.major_faults);
}

}  // namespace fsshare
