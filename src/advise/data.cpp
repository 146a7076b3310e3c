#include "fsshare/advise/output.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/report/cell_records.hpp"

namespace fsshare {
namespace {

Fields figures_of(const CellReport& cell) {
    Fields fields;
    add_estimate(fields, "", cell.estimate);
    fields.set("verdict", std::string(name_of(cell.verdict)));
    fields.set("reason", value_or_null(cell.reason));
    fields.set("baseline_bytes_per_second", value_or_null(rate_of(cell.baseline)));
    fields.set("variant_bytes_per_second", value_or_null(rate_of(cell.variant)));
    return fields;
}

Fields joined(Fields first, const Fields& second) {
    for (const Field& field : second) first.set(field.name, field.value);
    return first;
}

Fields fields_of(const Remedy& remedy) {
    const Fields which{{.name = "name", .value = remedy.name},
                       {.name = "value", .value = remedy.cell.variant.workload.at(remedy.name)},
                       {.name = "measure", .value = remedy.measure}};
    return joined(
        joined(which, figures_of(remedy.cell)),
        {{.name = "gain", .value = remedy.cell.estimate ? 1 / remedy.cell.estimate->ratio : Value()},
         {.name = "action", .value = remedy.action},
         {.name = "how", .value = remedy.how}});
}

Json json_of(const FittedModel& model) {
    return {{"switch_seconds", model.switch_time.count()},
            {"switch_seconds_low", model.switch_interval.low},
            {"switch_seconds_high", model.switch_interval.high},
            {"bytes_per_second", model.bytes_per_second},
            {"largest_error", model.largest_error},
            {"layout_options", layout_options_for(model)}};
}

Json with_cell(const Fields& fields, const CellReport& cell) {
    Json json = json_of(fields);
    json["flags"] = cell.flags;
    json["workload"] = json_of(cell.variant.workload);
    return json;
}

}  // namespace

doc::Records records_of(const Advice& advice) {
    std::vector<Fields> rows;
    const auto add = [&rows](const char* kind, const Fields& own, const CellReport& cell) {
        Fields blank{{.name = "row", .value = kind},
                     {.name = "name", .value = {}},
                     {.name = "value", .value = {}},
                     {.name = "measure", .value = {}}};
        blank = joined(blank, figures_of(cell));
        for (const char* name : {"modelled_ratio", "gain", "action", "how"}) blank.set(name, {});
        blank.set("flags", join(cell.flags, " "));
        rows.push_back(joined(blank, own));
    };
    for (const auto& [block, cell, modelled] : advice.blocks) {
        add("block",
            {{.name = "name", .value = "read_block"},
             {.name = "value", .value = block},
             {.name = "measure", .value = "read"},
             {.name = "modelled_ratio", .value = value_or_null(modelled)}},
            cell);
    }
    for (const Remedy& remedy : advice.remedies) add("remedy", fields_of(remedy), remedy.cell);
    return records_from(std::move(rows));
}

std::string json_text_of(const Advice& advice) {
    Json json = new_document("fsshare-advice", 1);
    put_host(json, advice.host);
    json["model"] = advice.model ? json_of(*advice.model)
                                 : Json{{"switch_seconds", nullptr}, {"bytes_per_second", nullptr}};
    json["smallest_read_block"] = or_null(advice.smallest_read_block);
    json["blocks"] = json["remedies"] = Json::array();
    for (const auto& [block, cell, modelled] : advice.blocks) {
        json["blocks"].push_back(
            with_cell(joined({{.name = "read_block", .value = block},
                              {.name = "modelled_ratio", .value = value_or_null(modelled)}},
                             figures_of(cell)),
                      cell));
    }
    for (const Remedy& remedy : advice.remedies) {
        json["remedies"].push_back(with_cell(fields_of(remedy), remedy.cell));
    }
    json["disk_cache"] = advice.disk_cache;
    json["speed_changes"] = advice.speed_changes;
    json["findings"] = advice.findings;
    json["warnings"] = advice.warnings;
    return indented_json(std::move(json));
}

}  // namespace fsshare
