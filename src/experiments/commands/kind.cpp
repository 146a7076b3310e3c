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

    [[nodiscard]] Figures figures() const override { return commands::figures(); }
    [[nodiscard]] std::vector<const char*> readings_to_keep() const override {
        return {reading::company_seconds, reading::company_rate, reading::company_cpus};
    }
    void sum_up(Report& report, const Samples& all) const override {
        judge_cells(report);
        report.reads_were_cold = sum_of(all, reading::cold_bytes) > 0.0;
        // Nothing is known about the commands' other reads.
        report.has_warm_reads = report.reads_were_cold && !casts_doubt_on_cold_reads(report);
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
        add_figure_table(document, usage_caption, figures(), table, ArmNames::plain);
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
