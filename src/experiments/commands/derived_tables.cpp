#include "derived_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/report/phrases.hpp"
#include "line_reading.hpp"
#include "own_figures.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

Workload with_no_remedy(Workload workload) {
    workload.set("remedy", remedy::none);
    return workload;
}

Table remedies_of(const Table& table) {
    Table paired{
        .name = "remedies", .title = "With a remedy against without", .measure = table.measure, .cells = {}};
    for (const Cell& cell : table.cells) {
        if (!starts_together(cell.baseline) && text_at(cell.variant, "remedy") != remedy::none) {
            paired.cells.push_back({.parameters = cell.parameters,
                                    .baseline = with_no_remedy(cell.variant),
                                    .variant = cell.variant});
        }
    }
    return paired;
}

/// Those that both arms of its first cell have.
std::vector<OwnFigure> figures_of(const Table& table) {
    std::vector<OwnFigure> figures = own_figures_of(table.cells.front().baseline);
    const std::vector<OwnFigure> others = own_figures_of(table.cells.front().variant);
    std::erase_if(figures, [&others](const OwnFigure& figure) {
        return std::ranges::count(others, figure.name, &OwnFigure::name) == 0;
    });
    return figures;
}

Table comparing(Table table, const OwnFigure& figure, const std::string& prefix) {
    table.title = prefix == "figure" ? "Its " + figure.name : fmt::format("{}: {}", table.title, figure.name);
    table.name = prefix + "-" + figure.name;
    table.compared = figure.compared();
    return table;
}

void check_lines(const Table& table) {
    for (const Cell& cell : table.cells) {
        for (const Workload* arm : {&cell.baseline, &cell.variant}) {
            static_cast<void>(own_figures_of(*arm));
            if (has_new_folder(*arm)) {
                check_use_of_dir(*arm);
            } else {
                check_needs_no_dir(*arm);
            }
        }
    }
}

std::vector<Table> derived_from(Table table) {
    const bool has_one_command = texts_at(table.cells.front().variant, "commands").size() == 1;
    if (measure::command_in(table.measure) != 0U && !(table.measure == measure::total && has_one_command))
        return {};
    table.measure = measure::of_command(0);
    std::vector<Table> derived;
    const std::vector<OwnFigure> figures = figures_of(table);
    for (const OwnFigure& figure : figures) derived.push_back(comparing(table, figure, "figure"));
    if (const Table remedies = remedies_of(table); !remedies.cells.empty()) {
        derived.push_back(remedies);
        for (const OwnFigure& figure : figures) derived.push_back(comparing(remedies, figure, "remedies"));
    }
    return derived;
}

}  // namespace

bool is_remedy_against_none(const Workload& baseline, const Workload& variant) {
    return baseline != variant && baseline == with_no_remedy(variant);
}

void add_derived_tables(Scenario& scenario) {
    std::vector<Table> derived;
    for (const Table& table : scenario.tables) {
        check_lines(table);
        const bool is_first = derived.empty();
        for (Table& own : derived_from(table)) {
            if (!is_first || std::ranges::count(scenario.tables, own.name, &Table::name) > 0)
                own.name = table.name + "-" + own.name;
            derived.push_back(std::move(own));
        }
    }
    std::ranges::move(derived, std::back_inserter(scenario.tables));
}

}  // namespace fsshare::commands
