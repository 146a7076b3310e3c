#include "fsshare/experiments/commands/kind.hpp"

#include <algorithm>
#include <utility>

#include "experiment.hpp"
#include "figures.hpp"
#include "findings.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "readings.hpp"
#include "trial_warnings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

doc::Table accounts_of(const TableReport& table) {
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.insert(rows.columns.end(), {{.title = "arm", .align = doc::Align::left},
                                             {.title = "user"},
                                             {.title = "system"},
                                             {.title = "wait for CPU"},
                                             {.title = "wait for disk"},
                                             {.title = "read"},
                                             {.title = "written"}});
    for (const CellReport& cell : table.cells) {
        std::vector<doc::Text> start = parameter_texts(cell.parameters);
        for (const auto& [title, arm] : {std::pair{"baseline", &cell.baseline}, {"variant", &cell.variant}}) {
            if (arm->values.empty()) continue;
            std::vector<doc::Text>& row = rows.rows.emplace_back(std::exchange(start, {}));
            row.resize(parameters);
            row.push_back({.text = title});
            for (const char* name : {fsshare::reading::user_seconds, fsshare::reading::system_seconds,
                                     reading::cpu_wait, reading::disk_wait})
                row.push_back({.text = format_duration(Seconds(arm->usage.number(name).value_or(0)))});
            for (const char* name : {reading::read_bytes, reading::written_bytes})
                row.push_back({.text = rounded_sum(arm->usage.number(name).value_or(0))});
        }
    }
    return rows;
}

std::string price_text(const CellReport& cell) {
    const std::optional<double> ratio = cell.remedy.number("company_ratio");
    const std::optional<double> low = cell.remedy.number("company_low");
    const std::optional<double> high = cell.remedy.number("company_high");
    if (!ratio) return "";
    return format_ratio(*ratio) + "×" +
           (low && high ? " (" + format_bound(*low) + "–" + format_bound(*high) + ")" : "");
}

class CommandsRules final : public ReportRules {
public:
    [[nodiscard]] Keys keys() const override { return schema().keys; }
    [[nodiscard]] std::vector<TrialWarning> trial_warnings() const override {
        return commands::trial_warnings();
    }

    void add_figures(ArmReport& arm, const ArmSamples& samples) const override {
        commands::add_figures(arm, samples.trials);
    }
    void sum_up(Report& report, const Samples& all) const override {
        judge_cells(report);
        const auto casts_doubt = [](const Note& warning) {
            return warning.code == "not_cold" || warning.code == "cold_unproven" ||
                   warning.code == "company_restarted";
        };
        report.reads_were_cold =
            sum_of(all, reading::cold_bytes) > 0.0 && std::ranges::none_of(report.warnings, casts_doubt);
        // Nothing is known about the commands' other reads.
        report.has_warm_reads = report.reads_were_cold;
    }

    [[nodiscard]] bool has_findings_about(const TableReport& table) const override {
        return is_alone_against_together(table);
    }
    [[nodiscard]] std::vector<std::string> leading_findings(const Report& report) const override {
        return findings_about_company(report);
    }
    [[nodiscard]] std::optional<Wording> wording_of(const TableReport& /*table*/, const CellReport& cell,
                                                    const Fields& /*shared*/) const override {
        const auto variant = cell.variant.workload.known<std::string>("called");
        const auto baseline = cell.baseline.workload.known<std::string>("called");
        return variant && baseline ? std::optional(Wording{.variant = *variant, .baseline = *baseline})
                                   : std::nullopt;
    }
    [[nodiscard]] std::string how_to_shorten() const override {
        return "use shorter commands, or --set warmup=0";
    }

    [[nodiscard]] std::vector<Check> weighty_checks(const Report& report) const override {
        return warnings_among(report.run.checks, {"load", "scheduler", "governor", "virtualisation"});
    }

    void add_cells(doc::Document& document, const TableReport& table) const override {
        ReportRules::add_cells(document, table);
        document.emplace_back(caption_of("Medians for the whole tree of processes"));
        document.emplace_back(accounts_of(table));
    }

    [[nodiscard]] std::vector<ExtraColumn> extra_columns() const override {
        return {{.title = "cause", .figure = [](const CellReport& cell) { return cell.cause.value_or(""); }},
                {.title = "company's time", .figure = price_text}};
    }
};

}  // namespace

const Kind& kind() {
    static const CommandsRules rules;
    static const Kind commands{.schema = schema(),
                               .uses_storage = true,
                               .make_experiment = make_experiment,
                               .rules = rules,
                               .commands_in = commands_in};
    return commands;
}

}  // namespace fsshare::commands
