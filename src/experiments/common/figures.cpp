#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/rates.hpp"

#include <fmt/format.h>

namespace fsshare {
namespace {

Figure of_every_arm(const char* name, Unit unit, Summing summing, const char* reading,
                    std::string_view column = {}) {
    return {.name = name,
            .unit = unit,
            .summing = summing,
            .reading = reading,
            .presence = Presence::always,
            .column = column};
}

}  // namespace

const std::vector<Figure>& figures_of_every_arm() {
    static const std::vector<Figure> own{
        of_every_arm(rate_figure, Unit::bytes_per_second, Summing::per_second, "bytes", "bytes_per_second"),
        of_every_arm("requests", Unit::count, Summing::median, "requests", "requests"),
        of_every_arm("fragments_per_file", Unit::number, Summing::inspected, "fragments_per_file",
                     "fragments_per_file"),
        of_every_arm("switches", Unit::count, Summing::inspected, "switches"),
        of_every_arm("strip", Unit::text, Summing::inspected, "strip"),
        of_every_arm("depth", Unit::number, Summing::median, "depth"),
        of_every_arm("file_switches.submitted", Unit::count, Summing::median, "submitted_switches"),
        of_every_arm("file_switches.completed", Unit::count, Summing::median, "completed_switches"),
    };
    static const std::vector<Figure> all = joined({own, common_figures()});
    return all;
}

std::optional<double> fragments_per_file(const ArmReport& arm) {
    return arm.figures.number("fragments_per_file");
}

std::string fragments_of(const ArmReport& arm) {
    const std::optional<double> fragments = fragments_per_file(arm);
    if (!fragments) return arm.figures.known<std::string>("fragments_unavailable") ? "unavailable" : "–";
    return *fragments < 10 ? fmt::format("{:.2g}", *fragments) : fmt::format("{:.0f}", *fragments);
}

doc::Text fragments_text(const CellReport& cell) {
    if (!fragments_per_file(cell.variant)) return {.text = fragments_of(cell.variant)};
    return {.text = fragments_of(cell.baseline) + " → " + fragments_of(cell.variant)};
}

}  // namespace fsshare
