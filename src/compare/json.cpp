#include "fsshare/base/json.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/rates.hpp"

namespace fsshare {
namespace {

Json json_of(const std::optional<RatioEstimate>& estimate) {
    const Interval* interval = estimate && estimate->interval ? &*estimate->interval : nullptr;
    return {{"ratio", estimate ? Json(estimate->ratio) : Json()},
            {"low", interval != nullptr ? Json(interval->low) : Json()},
            {"high", interval != nullptr ? Json(interval->high) : Json()}};
}

Json json_of(const ArmReport& arm) {
    return {{"bytes_per_second", or_null(rate_of(arm))},
            {"fragments_per_file", or_null(fragments_per_file(arm))}};
}

Json json_of(const ComparedResult& result, bool is_reference) {
    if (result.cell == nullptr) return {};
    const CellReport& cell = *result.cell;
    Json json = json_of(cell.estimate);
    if (!is_reference) {
        json.update(json_of(Fields{{.name = "change", .value = name_of(result.slowdown)},
                                   {.name = "time_change", .value = name_of(result.time)}}));
        json["over_reference"] = json_of(quotient_of(result.slowdown));
        json["time_over_reference"] = json_of(quotient_of(result.time));
    }
    json.update({{"verdict", name_of(cell.verdict)},
                 {"reason", or_null(cell.reason)},
                 {"control", cell.control},
                 {"flags", cell.flags},
                 {"deviation", cell.ratio_of_means ? or_null(cell.ratio_of_means->deviation) : Json()},
                 {"baseline", json_of(cell.baseline)},
                 {"variant", json_of(cell.variant)}});
    return json;
}

Json json_of(const ComparedTable& table) {
    Json cells = Json::array();
    for (const ComparedCell& cell : table.cells) {
        Json results = Json::array();
        for (const ComparedResult& result : cell.results) results.push_back(json_of(result, results.empty()));
        cells.push_back({{"parameters", json_of(cell.parameters)}, {"results", std::move(results)}});
    }
    return {{"name", table.name},
            {"title", table.heading},
            {"measure", table.measure},
            {"cells", std::move(cells)}};
}

}  // namespace

std::string json_text_of(const Comparison& comparison) {
    Json json = new_document("fsshare-comparison", 1);
    for (const char* list : {"labels", "published", "differences", "ranking", "tables"}) {
        json[list] = Json::array();
    }
    for (const Report& report : comparison.reports) {
        json["labels"].push_back(report.run.label);
        json["published"].push_back(or_null(report.published));
    }
    for (const Difference& difference : comparison.differences) {
        Json values = Json::array();
        for (const Value& value : difference.values) {
            values.push_back(json_of(Fields{{.name = "value", .value = value}}).at("value"));
        }
        json["differences"].push_back({{"what", difference.what}, {"values", std::move(values)}});
    }
    for (const Rank& rank : comparison.ranking) {
        json["ranking"].push_back({{"label", comparison.reports[rank.entrant].run.label},
                                   {"file", rank.entrant},
                                   {"geometric_mean", rank.slowdown.ratio},
                                   {"low", json_of(rank.slowdown).at("low")},
                                   {"high", json_of(rank.slowdown).at("high")},
                                   {"rank", rank.rank},
                                   {"speed_rank", or_null(rank.speed_rank)},
                                   {"bytes_per_second", or_null(rank.bytes_per_second)},
                                   {"cells", comparison.ranked_cells}});
    }
    for (const ComparedTable& table : comparison.tables) json["tables"].push_back(json_of(table));
    json["threshold"] = comparison.threshold;
    json["findings"] = comparison.findings;
    json["warnings"] = comparison.warnings;
    return indented_json(std::move(json));
}

}  // namespace fsshare
