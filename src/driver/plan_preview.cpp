#include "fsshare/driver/plan_preview.hpp"

#include <fmt/format.h>

#include <iterator>
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

doc::Table cells_of(Keys keys, const Table& table, const std::vector<Pairing>& pairings) {
    doc::Table cells{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    cells.columns.push_back({.title = "arms", .align = doc::Align::left});
    cells.columns.push_back({.title = "trials", .align = doc::Align::left});
    for (const Cell& cell : table.cells) {
        const Pairing& pairing = pairings[cells.rows.size()];
        std::vector<doc::Text>& row = cells.rows.emplace_back(parameter_texts(cell.parameters));
        row.push_back({.text = describe_arms(keys, cell.baseline, cell.variant, {})});
        row.push_back({.text = pairing.obstacle
                                   ? "unsupported: " + *pairing.obstacle
                                   : fmt::format("#{} → #{}{}", pairing.baseline, pairing.variant,
                                                 pairing.same_calls ? ", the same calls" : "")});
    }
    return cells;
}

std::string describe(const ProbeCost& cost, const Scenario& scenario) {
    if (scenario.disk_cache) {
        return fmt::format("Getting past the disk's cache of {} takes {} more of writing and of space.",
                           exact_size(*scenario.disk_cache), rounded_size(cost.written));
    }
    return fmt::format(
        "First it looks for a cache in the disk, for at most {} and with at most {} of writing and of space. "
        "If it finds one, it needs twice that cache's size. `--set disk_cache=none` skips that.",
        format_duration(cost.time), rounded_size(cost.written));
}

doc::Document document_of(const PlanPreview& preview) {
    const Scenario& scenario = preview.scenario;
    const Kind& kind = kind_of(scenario);
    std::vector<std::string> where = describe_storage(preview.host);
    where.insert(where.begin(), fmt::format("Plan of {} on {}", scenario.name, place_of(preview.host)));
    const Fields settings = settings_of(kind.schema.keys, scenario);
    doc::Document document{doc::Heading{join(where, " · ")}};
    if (!settings.empty()) document.emplace_back(doc::Paragraph{.text = to_text(settings), .attached = true});

    const bool has_rounds = scenario.course == Course::rounds;
    std::size_t cells = 0;
    for (std::size_t index = 0; has_rounds && index < scenario.tables.size(); ++index) {
        const Table& table = scenario.tables[index];
        document.emplace_back(doc::Heading{table.title.empty() ? table.name : table.title});
        const Fields own = settings_of(kind.schema.keys, scenario, table, settings);
        document.emplace_back(
            doc::Paragraph{.text = "measure: " + table.measure + (own.empty() ? "" : " · " + to_text(own)),
                           .tone = doc::Tone::faint,
                           .attached = true});
        document.emplace_back(cells_of(kind.schema.keys, table, preview.plan.pairings[index]));
        cells += table.cells.size();
    }

    if (kind.commands_in != nullptr) {
        document.emplace_back(doc::Heading{"The commands that it runs"});
        for (const std::string& command : kind.commands_in(scenario))
            document.emplace_back(doc::Paragraph{.text = command, .attached = true, .wraps = false});
    }

    const PlanTotals& totals = preview.totals;
    if (!has_rounds) {
        document.emplace_back(
            doc::Paragraph{.text = "A run " + outlook_of(scenario, totals, preview.host.directory) + "."});
        if (preview.probe) document.emplace_back(doc::Paragraph{.text = describe(*preview.probe, scenario)});
        add_warnings(document, preview.warnings);
        return document;
    }
    const std::string free =
        preview.free_space ? fmt::format(", of {} free", rounded_size(*preview.free_space)) : "";
    document.emplace_back(doc::Heading{"In all"});
    doc::List sums{
        {{.text = fmt::format("{} from {} a round, in {} and {}", counted(cells, "cell"),
                              counted(preview.plan.trials.size(), "trial"),
                              counted(static_cast<std::uint64_t>(scenario.rounds), "round"),
                              counted(static_cast<std::uint64_t>(scenario.warmup), "warm-up round"))}}};
    if (totals.written > Bytes{0}) {
        sums.items.insert(
            sums.items.end(),
            {
                {.text = fmt::format("{} to be written, in {} of files", rounded_size(totals.written),
                                     counted(totals.builds, "set"))},
                {.text = rounded_size(totals.read) + " to be read"},
                {.text = rounded_size(totals.space) + " of space needed" + free},
            });
    }
    document.emplace_back(std::move(sums));
    if (preview.probe) document.emplace_back(doc::Paragraph{.text = describe(*preview.probe, scenario)});
    if (scenario.executions > 1) {
        document.emplace_back(doc::Paragraph{
            .text = fmt::format("The rounds are those of each of {} executions.", scenario.executions)});
    }
    if (scenario.time_limit) {
        const std::string more = scenario.precision
                                     ? fmt::format(" Within it, cells get more until they are precise to {}.",
                                                   format_percent(*scenario.precision))
                                     : "";
        document.emplace_back(doc::Paragraph{
            .text = fmt::format("The time limit of {} may cut rounds, and then shorten the work.{}",
                                format_duration(*scenario.time_limit), more)});
    }
    if (scenario.write_limit) {
        document.emplace_back(doc::Paragraph{
            .text = fmt::format("The limit of {} on writing may cut rounds, and then shorten the work.",
                                rounded_size(*scenario.write_limit)),
            .attached = scenario.time_limit.has_value()});
    }
    add_warnings(document, preview.warnings);
    return document;
}

Json json_of(const PlanPreview& preview) {
    const Scenario& scenario = preview.scenario;
    const PlanTotals& totals = preview.totals;
    Json json = new_document("fsshare-plan", 1);
    json.update({{"rounds", scenario.rounds},
                 {"warmup", scenario.warmup},
                 {"executions", scenario.executions},
                 {"precision", or_null(scenario.precision)},
                 {"time_limit", scenario.time_limit ? Json(scenario.time_limit->count()) : Json()},
                 {"write_limit", or_null(scenario.write_limit)},
                 {"trials", totals.trials},
                 {"sets", totals.builds},
                 {"bytes_written", totals.written},
                 {"bytes_read", totals.read},
                 {"space_needed", totals.space},
                 {"space_free", or_null(preview.free_space)}});
    json["probe"] = preview.probe ? Json{{"seconds", preview.probe->time.count()},
                                         {"bytes_written", preview.probe->written}}
                                  : Json();
    put_host(json, preview.host);
    json["warnings"] = preview.warnings;
    if (const auto commands_in = kind_of(scenario).commands_in) json["commands"] = commands_in(scenario);
    json["tables"] = Json::array();
    for (const Table& table : scenario.tables) {
        Json cells = Json::array();
        for (const Cell& cell : table.cells) {
            const Pairing& pairing = preview.plan.pairings[json["tables"].size()][cells.size()];
            const auto arm = [&pairing](const Workload& workload, TrialId trial) {
                return Json{{"workload", json_of(workload)},
                            {"trial", pairing.obstacle ? Json() : Json(trial)}};
            };
            cells.push_back({{"parameters", json_of(cell.parameters)},
                             {"reason", or_null(pairing.obstacle)},
                             {"baseline", arm(cell.baseline, pairing.baseline)},
                             {"variant", arm(cell.variant, pairing.variant)}});
        }
        json["tables"].push_back(
            {{"name", table.name}, {"measure", table.measure}, {"cells", std::move(cells)}});
    }
    return json;
}

}  // namespace

std::string outlook_of(const Scenario& scenario, const PlanTotals& totals, const std::string& directory) {
    std::string text = scenario.course == Course::timeline ? "writes and reads without a pause"
                                                           : "searches for the best count";
    if (scenario.time_limit) text += " for at most " + format_duration(*scenario.time_limit);
    if (totals.space == Bytes{0}) return text;
    return fmt::format(
        "{}, and may write {} in {}, in files that never take more than {}", text,
        scenario.write_limit ? "up to " + rounded_size(*scenario.write_limit) : "as much as the disk can",
        directory, rounded_size(totals.space));
}

void PlanPreviews::add(PlanPreview plan) {
    warnings.insert(warnings.end(), plan.warnings.begin(), plan.warnings.end());
    plans.push_back(std::move(plan));
}

doc::Document document_of(const PlanPreviews& previews, doc::Medium /*medium*/) {
    doc::Document document;
    for (const PlanPreview& plan : previews.plans) {
        std::ranges::move(document_of(plan), std::back_inserter(document));
    }
    return document;
}

doc::Records records_of(const PlanPreviews& previews) {
    std::vector<Fields> rows;
    for (const PlanPreview& preview : previews.plans) {
        for (std::size_t index = 0; index < preview.scenario.tables.size(); ++index) {
            const Table& table = preview.scenario.tables[index];
            for (std::size_t cell = 0; cell < table.cells.size(); ++cell) {
                const Pairing& pairing = preview.plan.pairings[index][cell];
                Fields& row =
                    rows.emplace_back(Fields{{.name = "directory", .value = preview.host.directory},
                                             {.name = "table", .value = table.name},
                                             {.name = "measure", .value = table.measure},
                                             {.name = "reason", .value = value_or_null(pairing.obstacle)}});
                for (const Field& field : table.cells[cell].baseline) {
                    row.set("baseline_" + field.name, field.value);
                }
                for (const Field& field : table.cells[cell].variant) {
                    row.set("variant_" + field.name, field.value);
                }
            }
        }
    }
    return records_from(std::move(rows));
}

std::string json_text_of(const PlanPreviews& previews) {
    Json json = json_of(previews.plans.front());
    for (const PlanPreview& other : std::span(previews.plans).subspan(1)) {
        json["other_directories"].push_back(json_of(other));
    }
    return indented_json(std::move(json));
}

}  // namespace fsshare
