#include "fsshare/experiments/volumes/figures.hpp"

#include "fsshare/base/units.hpp"
#include "fsshare/experiments/volumes/readings.hpp"

namespace fsshare::volumes {
namespace {

/// As a new file system was before the test files were written. Its columns say `found`, as `volume_size` is
/// also a key.
Figure of_the_volume(const char* name, const char* column, Unit unit, const char* reading,
                     std::string_view title = {}, doc::Fit fit = doc::Fit::keep) {
    Summing summing = unit == Unit::share ? Summing::median : Summing::whole_median;
    if (unit == Unit::text) summing = Summing::first;
    return {name,
            unit,
            summing,
            reading,
            Presence::with_its_group,
            column,
            title.empty() ? "" : surroundings_caption,
            title,
            fit};
}

Figure shown_of_the_volume(std::string_view title, std::string (*text)(const ArmReport&)) {
    return {
        .name = {}, .summing = Summing::none, .table = surroundings_caption, .title = title, .text = text};
}

}  // namespace

Figures figures() {
    static const std::vector<Figure> all{
        of_the_volume("volume.type", "found_type", Unit::text, reading::volume_type, "type"),
        of_the_volume("volume.size", "found_size", Unit::bytes, reading::volume_size, "size"),
        of_the_volume("volume.used", "found_used", Unit::share, reading::volume_used, "used"),
        of_the_volume("volume.readahead", "found_readahead", Unit::bytes, reading::volume_readahead,
                      "readahead", doc::Fit::drop),
        of_the_volume("volume.free_bytes", "found_free_bytes", Unit::bytes, reading::free_bytes),
        of_the_volume("volume.free_runs", "found_free_runs", Unit::count, reading::free_runs),
        shown_of_the_volume(
            "free runs", [](const ArmReport& arm) { return arm.has("volume") ? free_runs_text(arm) : ""; }),
        shown_of_the_volume("mean run", mean_free_run_text),
        of_the_volume("volume.largest_free_run", "found_largest_free_run", Unit::bytes,
                      reading::largest_free_run, "largest", doc::Fit::drop),
        of_the_volume("volume.image_fragments", "found_image_fragments", Unit::count,
                      reading::image_fragments),
        {.name = "volume.flush_excess", .unit = Unit::share, .reading = reading::flush_excess},
    };
    return all;
}

std::string free_runs_text(const ArmReport& arm) {
    const std::optional<double> runs = arm.figures.number("volume.free_runs");
    return runs ? format_count(*runs) : "–";
}

std::string mean_free_run_text(const ArmReport& arm) {
    const double runs = arm.figures.number("volume.free_runs").value_or(0);
    return runs > 0 ? rounded_sum(arm.figures.number("volume.free_bytes").value_or(0) / runs) : "";
}

}  // namespace fsshare::volumes
