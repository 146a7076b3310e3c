#include "scatter.hpp"

#include <algorithm>
#include <utility>

namespace fsshare {

const std::optional<OrderCost>& cost_in(const LayoutReport& report, ReadOrder order) {
    return report.orders.at(static_cast<std::size_t>(order));
}

bool is_much_quicker(const std::optional<OrderCost>& one, const std::optional<OrderCost>& other) {
    return one && other && one->time * (1 + DiskModel::notable_scatter) < other->time;
}

Seconds time_in_order(const LayoutReport& report) {
    const DiskModel& model = report.options.model;
    Seconds time = report.totals.transfer;
    std::string_view last;
    for (const FileLayout& file : report.layout.files) {
        if (file.extents.empty()) continue;
        // A reader goes to each directory's own records anyway.
        if (const std::string_view own = directory_of(file.path); std::exchange(last, own) != own)
            time += model.seek;
        const Volume& volume = report.layout.volumes[file.volume];
        if (volume.hindrance == Hindrance::none || volume.space_unit <= volume.block) continue;
        // No copy can use the rest of a cluster.
        time += model.jump(round_up(file.size, volume.block),
                           round_up(file.size, volume.space_unit.value_or(volume.block)), volume.addresses);
    }
    return time;
}

bool is_scattered(const LayoutReport& report, ReadOrder order) {
    const std::optional<OrderCost>& cost = cost_in(report, order);
    if (!cost) return false;
    // The pieces inside files are another finding's matter.
    const Seconds unscattered = report.time_in_order + report.totals.extra;
    const Seconds lost = cost->time - unscattered;
    return lost >
           unscattered * DiskModel::notable_scatter + report.options.model.seek * DiskModel::notable_jumps;
}

}  // namespace fsshare
