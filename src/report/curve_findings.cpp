#include "curve_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

constexpr std::size_t fewest_points = 6;
/// The slope on log-log axes at which doubling the size adds about a quarter to the time. A step is steeper.
constexpr double least_slope = 0.3;
constexpr double least_step = 1.5;

/// Sizes and slowdowns, by size.
std::vector<std::pair<Bytes, double>> curve_of(const TableReport& table) {
    std::vector<std::pair<Bytes, double>> curve;
    for (const CellReport& cell : table.cells) {
        const Bytes* size =
            cell.parameters.size() == 1 ? std::get_if<Bytes>(&cell.parameters.begin()->value) : nullptr;
        if (size == nullptr || cell.baseline.workload != table.cells.front().baseline.workload) return {};
        if (cell.estimate) curve.emplace_back(*size, cell.estimate->ratio);
    }
    std::ranges::sort(curve);
    return curve;
}

}  // namespace

std::string steps_in(const TableReport& table) {
    const auto curve = curve_of(table);
    if (curve.size() < fewest_points) return "";
    std::vector<std::string> steps;
    for (std::size_t foot = 0; foot + 1 < curve.size();) {
        std::size_t top = foot;
        while (top + 1 < curve.size() &&
               curve[top + 1].second >
                   curve[top].second *
                       std::pow(curve[top + 1].first.real() / curve[top].first.real(), least_slope)) {
            ++top;
        }
        if (const double step = curve[top].second / curve[foot].second; step >= least_step) {
            steps.push_back(fmt::format("{}× from {} to {}", format_ratio(step),
                                        rounded_size(curve[foot].first), rounded_size(curve[top].first)));
        }
        foot = std::max(top, foot + 1);
    }
    return steps.empty() ? "" : fmt::format(" The time steps up {}.", listed(steps, "and"));
}

}  // namespace fsshare
