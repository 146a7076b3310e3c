#include "sweep.hpp"

#include <algorithm>
#include <ranges>

namespace fsshare {
namespace {

struct Axis {
    const Assignment* assignment;
    std::string parameter;
};

bool reaches(const Sweep& sweep, const Layer& arm, const Schema& schema, std::string_view name) {
    if (arm.contains(name)) return false;
    const Key* const own = find_key(schema.keys, name);
    return own == nullptr || !own->is_only_followed || std::ranges::any_of(schema.keys, [&](const Key& key) {
               return key.follows == name && !arm.contains(key.name) && !sweep.shared.contains(key.name);
           });
}

const Assignment* swept_in(const Layer& layer, std::string_view name) {
    const auto found = layer.find(name);
    return found != layer.end() && found->second.swept ? &found->second : nullptr;
}

std::vector<Axis> axes_of(const Sweep& sweep, const Schema& schema) {
    std::vector<Axis> axes;
    for (const Key& key : schema.keys) {
        // A sweep that reaches neither arm would only repeat cells.
        const Assignment* shared = swept_in(sweep.shared, key.name);
        if (shared == nullptr || !reaches_an_arm(sweep, schema, key.name)) continue;
        const bool variant_has_its_own = swept_in(sweep.variant, key.name) != nullptr;
        axes.push_back({shared, (variant_has_its_own ? "baseline_" : "") + std::string(key.name)});
    }
    for (const Key& key : schema.keys) {
        if (const Assignment* own = swept_in(sweep.variant, key.name)) {
            axes.push_back({own, std::string(key.name)});
        }
    }
    return axes;
}

using Choice = std::map<const Assignment*, std::size_t>;

Workload workload_of(const Sweep& sweep, const Layer& arm, const Schema& schema, const Choice& choice) {
    Workload workload;
    for (const Key& key : schema.keys) {
        const Layer& layer = arm.contains(key.name) ? arm : sweep.shared;
        if (const auto found = layer.find(key.name); found != layer.end()) {
            const auto chosen = choice.find(&found->second);
            workload.set(key.name, found->second.values[chosen != choice.end() ? chosen->second : 0]);
        } else {
            workload.set(key.name, key.follows.empty() ? default_value(key) : workload.at(key.follows));
        }
    }
    return workload;
}

/// Counts on like an odometer; false once it has gone round.
bool advance(Choice& choice, const std::vector<Axis>& axes) {
    return std::ranges::any_of(std::views::reverse(axes), [&choice](const Axis& axis) {
        std::size_t& index = choice[axis.assignment];
        index = (index + 1) % axis.assignment->values.size();
        return index != 0;
    });
}

}  // namespace

bool reaches_an_arm(const Sweep& sweep, const Schema& schema, std::string_view key) {
    return reaches(sweep, sweep.baseline, schema, key) || reaches(sweep, sweep.variant, schema, key);
}

double count_cells(const Sweep& sweep, const Schema& schema) {
    double count = 1;
    for (const Axis& axis : axes_of(sweep, schema)) {
        count *= static_cast<double>(axis.assignment->values.size());
    }
    return count;
}

std::vector<Cell> expand(const Sweep& sweep, const Schema& schema) {
    const std::vector<Axis> axes = axes_of(sweep, schema);
    std::vector<Cell> cells;
    Choice choice;
    for (bool more = true; more; more = advance(choice, axes)) {
        Cell& cell = cells.emplace_back();
        for (const Axis& axis : axes) {
            cell.parameters.set(axis.parameter, axis.assignment->values[choice[axis.assignment]]);
        }
        cell.baseline = workload_of(sweep, sweep.baseline, schema, choice);
        cell.variant = workload_of(sweep, sweep.variant, schema, choice);
    }
    return cells;
}

}  // namespace fsshare
