#include "fsshare/experiments/volumes/warnings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "fsshare/base/units.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/experiments/volumes/readings.hpp"

namespace fsshare::volumes {
namespace {

// docs/method.md states these.
constexpr Bytes shortest_harmless_piece = 16_MiB;
constexpr double fill_tolerance = 0.05;
constexpr double harmless_excess = 0.05;
/// For a trial that does not say what its flushes added.
constexpr double many_flushes = 32;

bool image_flushed(const Measurement& trial, const Host& /*host*/) {
    const std::optional<double> excess = trial.readings.number(reading::flush_excess);
    return excess ? *excess > harmless_excess : reading_of(trial, reading::image_flushes) >= many_flushes;
}

std::string explain_image_flushed(const Measurement& trial, const Host& /*host*/) {
    return fmt::format(
        "A new file system flushed its image {:.0f} times in one trial. Each flush also makes the file "
        "system below commit, so flushes cost more than they would straight on the disk.{}",
        reading_of(trial, reading::image_flushes),
        trial.readings.number(reading::flush_excess) ? " Ranges between file systems allow for that. From "
                                                       "Linux 6.9 on, a --dir on ext4 or XFS avoids it."
                                                     : "");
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

}  // namespace

std::vector<TrialWarning> trial_warnings() {
    return {
        {.code = "image_fragmented"_code, .applies = image_fragmented, .explain = explain_image_fragmented},
        {.code = "image_compressed"_code, .applies = image_compressed, .explain = explain_image_compressed},
        {.code = "image_copy_on_write"_code,
         .applies = image_copy_on_write,
         .explain = explain_image_copy_on_write},
        {.code = "fill_missed"_code, .applies = fill_missed, .explain = explain_fill_missed},
        {.code = "image_flushed"_code, .applies = image_flushed, .explain = explain_image_flushed},
    };
}

void allow_for_flushes(Report& report) {
    const auto true_share = [](const ArmReport& arm) {
        return 1 - arm.figures.number("volume.flush_excess").value_or(0);
    };
    for (TableReport& table : report.tables) {
        for (CellReport& cell : table.cells) {
            if (!cell.estimate || !cell.estimate->interval ||
                !differ_in_file_system(cell.baseline.workload, cell.variant.workload) ||
                true_share(cell.baseline) * true_share(cell.variant) == 1)
                continue;
            cell.estimate->interval->low *= true_share(cell.variant);
            cell.estimate->interval->high /= true_share(cell.baseline);
            const Verdict verdict = judge(*cell.estimate, report.run.scenario.threshold);
            if (std::exchange(cell.verdict, verdict) != verdict) cell.samples_to_settle.reset();
        }
    }
}

}  // namespace fsshare::volumes
