#include "surroundings_warnings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/readings.hpp"

namespace fsshare::files {
namespace {

// docs/method.md states these.
constexpr Bytes shortest_harmless_piece = 16_MiB;
constexpr double fill_tolerance = 0.05;
constexpr double rate_tolerance = 0.1;
constexpr double many_flushes = 32;

double reading_of(const Measurement& trial, const char* name) {
    return trial.readings.number(name).value_or(0);
}

bool image_fragmented(const Measurement& trial, const Host& /*host*/) {
    const double pieces = reading_of(trial, reading::image_fragments);
    return pieces > 1 && reading_of(trial, reading::volume_size) < pieces * shortest_harmless_piece.real();
}

std::string explain_image_fragmented(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "The image of a new file system lay in {:.0f} pieces, which adds jumps that the file system in it "
        "did not cause. "
        "Choose a --dir with more free space.",
        reading_of(trial, reading::image_fragments));
}

bool image_compressed(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::image_compressed) == true;
}

std::string explain_image_compressed(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The image of a new file system was compressed by the one below it, which adds costs of its own. "
           "Choose a --dir without compression.";
}

bool image_copy_on_write(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::image_copy_on_write) == true;
}

std::string explain_image_copy_on_write(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The image of a new file system was copy-on-write, so the file system below it decided where the "
           "data went. Choose a --dir on ext4 or XFS.";
}

bool image_flushed(const Measurement& trial, const Host& /*host*/) {
    return reading_of(trial, reading::image_flushes) >= many_flushes;
}

std::string explain_image_flushed(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "A new file system flushed its image {:.0f} times in one trial. Each flush also makes the file "
        "system below commit, so "
        "flushes cost more than they would straight on the disk.",
        reading_of(trial, reading::image_flushes));
}

bool fill_missed(const Measurement& trial, const Host& /*host*/) {
    const double asked = reading_of(trial, reading::asked_fill);
    return asked > 0 && std::abs(reading_of(trial, reading::volume_used) - asked) > fill_tolerance;
}

std::string explain_fill_missed(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "A new file system was {} full instead of {}, as its own records took the space or ran out. Use a "
        "larger volume_size.",
        format_percent(reading_of(trial, reading::volume_used)),
        format_percent(reading_of(trial, reading::asked_fill)));
}

bool background_behind(const Measurement& trial, const Host& /*host*/) {
    return reading_of(trial, reading::background_bytes) <
           reading_of(trial, reading::background_due) * (1 - rate_tolerance);
}

std::string explain_background_behind(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "The background threads fell behind their rate: in one trial they moved {} of what was due. The disk "
        "cannot serve "
        "them all, and the measured work had less company than was asked for.",
        format_percent(reading_of(trial, reading::background_bytes) /
                       reading_of(trial, reading::background_due)));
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
    return {
        {.code = "image_fragmented"_code, .applies = image_fragmented, .explain = explain_image_fragmented},
        {.code = "image_compressed"_code, .applies = image_compressed, .explain = explain_image_compressed},
        {.code = "image_copy_on_write"_code,
         .applies = image_copy_on_write,
         .explain = explain_image_copy_on_write},
        {.code = "image_flushed"_code, .applies = image_flushed, .explain = explain_image_flushed},
        {.code = "fill_missed"_code, .applies = fill_missed, .explain = explain_fill_missed},
        {.code = "background_behind"_code,
         .applies = background_behind,
         .explain = explain_background_behind},
        {.code = "background_idle"_code, .applies = background_idle, .explain = explain_background_idle},
        {.code = "background_buffered"_code,
         .applies = background_buffered,
         .explain = explain_background_buffered}};
}

}  // namespace fsshare::files
