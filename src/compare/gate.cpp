#include "fsshare/compare/gate.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

struct GateTally {
    std::size_t judged = 0;
    std::size_t unjudged = 0;
    std::size_t above = 0;
    double highest = 0;
    std::string worst;

    void add(const ComparedTable& table, const ComparedCell& cell, const ComparedResult& result,
             const std::string& name, double limit) {
        if (!result.over_reference || !result.over_reference->interval) {
            if (result.cell != nullptr || cell.results.front().cell != nullptr) ++unjudged;
            return;
        }
        ++judged;
        const double low = result.over_reference->interval->low;
        if (low <= 1 + limit) return;
        ++above;
        if (low <= highest) return;
        highest = low;
        worst = fmt::format("{} on {}{}, by at least {}", table.name, name, with_parameters(cell.parameters),
                            format_percent(low - 1));
    }
};

}  // namespace

GateOutcome hold_slowdowns_to(double limit, const Comparison& comparison) {
    GateTally tally;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            for (std::size_t file = 1; file < cell.results.size(); ++file)
                tally.add(table, cell, cell.results[file], comparison.names[file], limit);
        }
    }
    if (tally.judged == 0) {
        throw InputError(
            "--fail-above can judge no cell: it needs cells that the reference and another file both have, "
            "with intervals, which published tables and single rounds lack");
    }
    GateOutcome outcome{.passed = tally.above == 0};
    if (tally.unjudged > 0) {
        outcome.messages.push_back(fmt::format(
            "warning: --fail-above cannot judge {} that one side lacks or has without an interval",
            counted(tally.unjudged, "cell")));
    }
    if (tally.above > 0) {
        outcome.messages.push_back(fmt::format("{} surely more than {} above the reference; the worst is {}",
                                               counted(tally.above, "slowdown"), format_percent(limit),
                                               tally.worst));
    }
    return outcome;
}

}  // namespace fsshare
