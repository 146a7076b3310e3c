#include "surroundings_warnings.hpp"

#include <fmt/format.h>
#include <cmath>

#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/readings.hpp"

namespace fsshare::files {
namespace {

// docs/method.md states these.
constexpr double rate_tolerance = 0.1;
constexpr double longest_harmless_lag = 1;
constexpr double shortest_telling_lag = 0.05;

bool background_behind(const Measurement& trial, const Host& /*host*/) {
    const std::optional<double> lag = trial.readings.number(reading::background_lag);
    return lag > longest_harmless_lag ||
           (lag.value_or(HUGE_VAL) > shortest_telling_lag &&
            reading_of(trial, reading::background_bytes) <
                reading_of(trial, reading::background_due) * (1 - rate_tolerance));
}

std::string explain_background_behind(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "The background threads fell behind their rate: in one trial {}. The disk cannot serve them all, and "
        "the "
        "measured work had less company than was asked for.",
        reading_of(trial, reading::background_lag) > longest_harmless_lag
            ? fmt::format("one was {} late",
                          format_duration(Seconds(reading_of(trial, reading::background_lag))))
            : fmt::format("they moved {} of what was due",
                          format_percent(reading_of(trial, reading::background_bytes) /
                                         reading_of(trial, reading::background_due))));
}

bool background_idle(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.number(reading::background_bytes) == 0.0 && !background_behind(trial, {});
}

std::string explain_background_idle(const Measurement& /*trial*/, const Host& /*host*/) {
    return "A trial ended before the background threads had finished a single call. Use larger files, or "
           "smaller blocks.";
}

bool background_buffered(const Measurement& trial, const Host& /*host*/) {
    const std::optional<double> on_disk = trial.readings.number(reading::disk_written);
    const double own = trial.readings.number(reading::flushes) ? reading_of(trial, reading::bytes) : 0;
    return on_disk && reading_of(trial, reading::background_flushes) == 0 &&
           reading_of(trial, reading::background_bytes) > reading_of(trial, reading::background_read) &&
           (*on_disk - own) * 2 < reading_of(trial, reading::background_written);
}

std::string explain_background_buffered(const Measurement& /*trial*/, const Host& /*host*/) {
    return "Most of what the background writers wrote was still in memory when a trial ended, so they hardly "
           "used the disk. "
           "Set sync or direct, as a recorder or a database would.";
}

}  // namespace

std::vector<TrialWarning> surroundings_warnings() {
    return {{.code = "background_behind"_code,
             .applies = background_behind,
             .explain = explain_background_behind},
            {.code = "background_idle"_code, .applies = background_idle, .explain = explain_background_idle},
            {.code = "background_buffered"_code,
             .applies = background_buffered,
             .explain = explain_background_buffered}};
}

}  // namespace fsshare::files
