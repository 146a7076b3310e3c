#include "fsshare/report/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include <cmath>
#include <iterator>
#include <set>
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {

namespace {

std::string range_of(const std::set<std::size_t>& counts, std::string_view noun) {
    if (counts.size() > 1) return fmt::format("{} to {}", *counts.begin(), counted(*counts.rbegin(), noun));
    return counted(counts.empty() ? 0 : *counts.begin(), noun);
}

/// Whether the key has just the value of the key that it follows.
bool merely_follows(Keys keys, const Workload& workload, const std::string& name) {
    const Value* followed = workload.find(key_followed_by(keys, name));
    const Value* own = workload.find(name);
    return followed != nullptr && own != nullptr && *followed == *own;
}

Fields constant_in(Keys keys, std::span<const Table> tables, const Workload& defaults) {
    std::vector<const Workload*> arms;
    for (const Table& table : tables) {
        for (const Cell& cell : table.cells) arms.insert(arms.end(), {&cell.baseline, &cell.variant});
    }
    Fields settings;
    if (arms.empty()) return settings;
    for (const Field& field : *arms.front()) {
        const auto has_it = [&field](const Workload* workload) {
            return workload->find(field.name) != nullptr && workload->at(field.name) == field.value;
        };
        const auto follows = [&](const Workload* arm) { return merely_follows(keys, *arm, field.name); };
        const Key* key = find_key(keys, field.name);
        if (key != nullptr && key->never_shown) continue;
        const bool always = key != nullptr && key->always_shown;
        const bool usual = key_followed_by(keys, field.name).empty() ? has_it(&defaults)
                                                                     : std::ranges::all_of(arms, follows);
        if ((always || !usual) && std::ranges::all_of(arms, has_it)) settings.set(field.name, field.value);
    }
    return settings;
}

}  // namespace

Fields settings_of(Keys keys, const Scenario& scenario) {
    return constant_in(keys, scenario.tables, scenario.defaults);
}

Fields settings_of(Keys keys, const Scenario& scenario, const Table& table, const Fields& common) {
    Fields own;
    for (const Field& field : constant_in(keys, {&table, 1}, scenario.defaults)) {
        if (common.find(field.name) == nullptr) own.set(field.name, field.value);
    }
    return own;
}

std::vector<doc::Column> parameter_columns(const Fields& parameters) {
    std::vector<doc::Column> columns;
    for (const Field& field : parameters) columns.push_back({.title = column_title(field.name)});
    return columns;
}

std::vector<doc::Text> parameter_texts(const Fields& parameters) {
    std::vector<doc::Text> texts;
    for (const Field& field : parameters) texts.push_back({.text = to_text(field.value)});
    return texts;
}

std::vector<std::string> differing_keys(Keys keys, const Workload& baseline, const Workload& variant) {
    std::vector<std::string> names;
    for (const Field& field : baseline) {
        const Value* other = variant.find(field.name);
        if (other == nullptr || *other == field.value) continue;
        if (!merely_follows(keys, baseline, field.name) || !merely_follows(keys, variant, field.name)) {
            names.push_back(field.name);
        }
    }
    return names;
}

std::pair<std::string, std::string> arm_titles(Keys keys, const CellReport& cell) {
    const auto names = differing_keys(keys, cell.baseline.workload, cell.variant.workload);
    if (names.size() != 1 || !cell.baseline.workload.known<std::string>(names.front()))
        return {"baseline", "variant"};
    return {to_text(cell.baseline.workload.at(names.front())),
            to_text(cell.variant.workload.at(names.front()))};
}

std::string describe_arms(Keys keys, const Workload& baseline, const Workload& variant,
                          const Fields& parameters) {
    std::vector<std::string> parts;
    for (const std::string& key : differing_keys(keys, baseline, variant)) {
        if (const Key* declared = find_key(keys, key); declared != nullptr && declared->never_shown) {
            parts.push_back("other " + key);
            continue;
        }
        const Value* swept = parameters.find(key);
        const auto side = [&](const Workload& arm, bool by_parameter) {
            return by_parameter ? std::string("swept") : to_text(arm.at(key));
        };
        const bool baseline_swept =
            parameters.find("baseline_" + key) != nullptr || (swept != nullptr && *swept == baseline.at(key));
        parts.push_back(fmt::format("{}: {} → {}", key, side(baseline, baseline_swept),
                                    side(variant, swept != nullptr && *swept == variant.at(key))));
    }
    return parts.empty() ? "the same work twice" : join(parts, ", ");
}

std::string claim_of(const Compared& compared, double ratio) {
    if (compared.is_time()) return fmt::format("takes {}× as long", format_ratio(ratio));
    return fmt::format("has {}× as much {}",
                       format_ratio(compared.better == Better::higher ? 1 / ratio : ratio), compared.name);
}

std::string rounds_done(const Report& report) {
    std::set<std::size_t> rounds;
    std::set<std::size_t> executions;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            if (cell.verdict == Verdict::unsupported) continue;
            for (const std::size_t count : whole_rounds_of(cell)) rounds.insert(count);
            if (cell.rounds.empty()) rounds.insert(0);
            executions.insert(cell.rounds.size());
        }
    }
    const bool several = !executions.empty() && *executions.rbegin() > 1;
    return (several ? range_of(executions, "execution") + " of " : "") + range_of(rounds, "round");
}

std::string text_at(const Fields& fields, std::string_view name) {
    const Value* value = fields.find(name);
    return value != nullptr ? to_text(*value) : "";
}

std::string thesis_figure(const CellReport& cell) {
    if (!cell.ratio_of_means) return "";
    const auto& [ratio, deviation] = *cell.ratio_of_means;
    // A figure that was published with three decimals keeps them.
    const auto is_finer = [](double figure) {
        return std::abs(figure * 100 - std::round(figure * 100)) > 1e-6;
    };
    const int decimals =
        cell.baseline.values.empty() && (is_finer(ratio) || is_finer(deviation.value_or(0))) ? 3 : 2;
    return fmt::format("{:.{}f}", ratio, decimals) +
           (deviation ? fmt::format(" ± {:.{}f}", *deviation, decimals) : "");
}

}  // namespace fsshare
