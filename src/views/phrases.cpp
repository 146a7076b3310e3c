#include "phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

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

bool follows_block_size(const Workload& workload, const Field& field) {
    const Value* block = workload.find("block_size");
    const Value* own = workload.find(field.name);
    return field.name.ends_with("_block") && block != nullptr && own != nullptr && *block == *own;
}

Fields constant_in(std::span<const Table> tables, const Workload& defaults) {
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
        const auto follows = [&field](const Workload* arm) { return follows_block_size(*arm, field); };
        const bool always = field.name == "files" || field.name == "file_size" ||
                            field.name == "block_size" || field.name == "task";
        const bool usual =
            field.name.ends_with("_block") ? std::ranges::all_of(arms, follows) : has_it(&defaults);
        if ((always || !usual) && std::ranges::all_of(arms, has_it)) settings.set(field.name, field.value);
    }
    return settings;
}

}  // namespace

Fields settings_of(const Scenario& scenario) {
    return constant_in(scenario.tables, scenario.defaults);
}

Fields settings_of(const Scenario& scenario, const Table& table, const Fields& common) {
    Fields own;
    for (const Field& field : constant_in({&table, 1}, scenario.defaults)) {
        if (common.find(field.name) == nullptr) own.set(field.name, field.value);
    }
    return own;
}

std::string column_title(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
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

std::vector<std::string> differing_keys(const Workload& baseline, const Workload& variant) {
    std::vector<std::string> keys;
    for (const Field& field : baseline) {
        const Value* other = variant.find(field.name);
        if (other == nullptr || *other == field.value) continue;
        if (!follows_block_size(baseline, field) || !follows_block_size(variant, field)) {
            keys.push_back(field.name);
        }
    }
    return keys;
}

std::pair<std::string, std::string> arm_titles(const CellReport& cell) {
    const auto keys = differing_keys(cell.baseline.workload, cell.variant.workload);
    if (keys.size() != 1 || !cell.baseline.workload.known<std::string>(keys.front())) {
        return {"baseline", "variant"};
    }
    return {to_text(cell.baseline.workload.at(keys.front())),
            to_text(cell.variant.workload.at(keys.front()))};
}

std::string describe_arms(const Workload& baseline, const Workload& variant, const Fields& parameters) {
    std::vector<std::string> parts;
    for (const std::string& key : differing_keys(baseline, variant)) {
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

std::string place_of(const Host& host) {
    return host.directory.empty() ? host.machine.name : host.directory;
}

std::vector<std::string> describe_storage(const Host& host) {
    std::vector<std::string> parts;
    if (host.mount) parts.push_back(host.mount->type);
    if (host.directory.empty() && host.machine.processor) parts.push_back(*host.machine.processor);
    if (host.device) parts.push_back(host.device->name);
    if (host.device && host.device->readahead) {
        parts.push_back("readahead " + exact_size(*host.device->readahead));
    }
    return parts;
}

std::string rounds_done(const Report& report) {
    std::set<std::size_t> rounds;
    std::set<std::size_t> executions;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            if (cell.verdict == Verdict::unsupported) continue;
            rounds.insert(cell.rounds.begin(), cell.rounds.end());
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

bool is_block_key(std::string_view name) {
    return name == "block_size" || name.ends_with("_block");
}

void add_in_reading_order(doc::Document& document, doc::Document summary, doc::Document details,
                          doc::Medium medium) {
    if (medium == doc::Medium::terminal) std::swap(summary, details);
    std::ranges::move(summary, std::back_inserter(document));
    std::ranges::move(details, std::back_inserter(document));
}

std::string thesis_figure(const CellReport& cell) {
    if (!cell.ratio_of_means) return "";
    const auto& [ratio, deviation] = *cell.ratio_of_means;
    return deviation ? fmt::format("{:.2f} ± {:.2f}", ratio, *deviation) : fmt::format("{:.2f}", ratio);
}

void add_checks(doc::Document& document, const std::vector<Check>& checks, const char* heading) {
    std::vector<std::string> lines;
    lines.reserve(checks.size());
    for (const Check& check : checks) {
        lines.push_back(fmt::format("{}: {}. {}", check.id, check.found, check.advice));
    }
    add_findings(document, lines, heading);
}

void add_findings(doc::Document& document, const std::vector<std::string>& findings, const char* heading) {
    if (findings.empty()) return;
    doc::List list;
    for (const std::string& finding : findings) list.items.push_back({.text = finding});
    document.emplace_back(doc::Heading{heading});
    document.emplace_back(std::move(list));
}

void add_warnings(doc::Document& document, const std::vector<Note>& warnings) {
    if (warnings.empty()) return;
    doc::List list;
    for (const Note& warning : warnings) {
        list.items.push_back({.text = warning.code + ": " + warning.message, .tone = doc::Tone::caution});
    }
    document.emplace_back(doc::Heading{"Warnings"});
    document.emplace_back(std::move(list));
}

}  // namespace fsshare
