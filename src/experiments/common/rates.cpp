#include "fsshare/experiments/common/rates.hpp"

#include <fmt/format.h>

#include <cmath>

#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_selection.hpp"

namespace fsshare {
namespace {

std::string rate_text(const ArmReport& arm) {
    const std::optional<double> rate = rate_of(arm);
    return rate ? format_rate(*rate) : "–";
}

}  // namespace

std::optional<double> rate_of(const ArmReport& arm) {
    return arm.figures.number(rate_figure);
}

std::string bare_rate(const ArmReport& arm) {
    const std::string rate = rate_text(arm);
    return rate.substr(0, rate.find(' '));
}

doc::Text rates_text(const CellReport& cell) {
    return {.text = bare_rate(cell.baseline) + " → " + rate_text(cell.variant)};
}

std::string about_unequal_work(const CellReport& cell) {
    const double before = rate_of(cell.baseline).value_or(0);
    const double after = rate_of(cell.variant).value_or(0);
    if (before <= 0 || after <= 0) return "";
    const double work = estimate_of(cell).ratio * after / before;
    if (std::abs(std::log(work)) < 0.01) return "";
    return fmt::format(" But it moves {}× as many bytes; a byte takes {}× as long.", format_ratio(work),
                       format_ratio(before / after));
}

}  // namespace fsshare
