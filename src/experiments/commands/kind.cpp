#include "fsshare/experiments/commands/kind.hpp"

#include <algorithm>
#include <utility>

#include "derived_tables.hpp"
#include "experiment.hpp"
#include "figures.hpp"
#include "findings.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/storage_rules.hpp"
#include "fsshare/experiments/volumes/figures.hpp"
#include "fsshare/experiments/volumes/warnings.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "line_reading.hpp"
#include "readings.hpp"
#include "remedies.hpp"
#include "trial_warnings.hpp"
#include "verdicts.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

std::string cause_text(const CellReport& cell) {
    return cell.cause.value_or("");
}

std::string price_text(const CellReport& cell) {
    const std::optional<double> ratio = cell.remedy.number("company_ratio");
    const std::optional<double> low = cell.remedy.number("company_low");
    const std::optional<double> high = cell.remedy.number("company_high");
    if (!ratio) return "";
    return format_ratio(*ratio) + "×" +
           (low && high ? " (" + format_bound(*low) + "–" + format_bound(*high) + ")" : "");
}

/// A known program prints some only with certain options, and a word of a line may only look like its name.
void leave_out_unprinted_figures(Report& report, const Samples& all) {
    leave_out(report, [&all](const TableReport& /*table*/, const CellReport& cell) {
        return !cell.compared.is_time() && !cell.baseline.values.empty() &&
               std::ranges::none_of(all, [&cell](const Measurement* trial) {
                   return trial->readings.number(cell.compared.reading).has_value();
               });
    });
}

/// The pairs of remedies are shown for the one figure that the findings go by.
void leave_out_other_remedies(Report& report) {
    const Compared leading = most_telling_first(report).front()->cells.front().compared;
    leave_out(report, [&leading](const TableReport& table, const CellReport& cell) {
        return table.name.starts_with("remedies") && cell.compared != leading &&
               is_remedy_against_none(cell.baseline.workload, cell.variant.workload);
    });
}

std::vector<const char*> readings_to_keep() {
    std::vector<const char*> names = readings_of_work();
    names.insert(names.end(), {reading::company_seconds, reading::company_rate, reading::company_cpus});
    return names;
}

std::optional<Wording> wording_of(const TableReport& /*table*/, const CellReport& cell,
                                  const Fields& /*shared*/) {
    const auto variant = cell.variant.workload.known<std::string>("called");
    const auto baseline = cell.baseline.workload.known<std::string>("called");
    return variant && baseline ? std::optional(Wording{.variant = *variant, .baseline = *baseline})
                               : std::nullopt;
}

class CommandsRules final : public StorageRules {
public:
    CommandsRules()
        : StorageRules({.keys = schema().keys,
                        .figures = figures(),
                        .trial_warnings = trial_warnings(),
                        .readings_to_keep = readings_to_keep(),
                        .extra_columns = {{.title = "cause", .figure = cause_text},
                                          {.title = "company's time", .figure = price_text}},
                        .how_to_shorten = "use shorter commands, or --set warmup=0"}) {}

    [[nodiscard]] std::vector<Check> weighty_checks(const Report& report) const override {
        return warnings_among(report.run.checks, {"load", "scheduler", "governor", "virtualisation"});
    }

    void add_cells(doc::Document& document, const TableReport& table) const override {
        ReportRules::add_cells(document, table);
        add_figure_table(document, usage_caption, figures(), table, ArmNames::plain);
        add_figure_table(document, volumes::surroundings_caption, figures(), table);
    }

private:
    void sum_up_own(Report& report, const Samples& all) const override {
        leave_out_unprinted_figures(report, all);
        volumes::allow_for_flushes(report);
        weigh_remedies(report);
        judge_cells(report);
        if (!report.tables.empty()) leave_out_other_remedies(report);
        storage_of(report).reads_were_cold = sum_of(all, reading::cold_bytes) > 0.0;
        // Nothing is known about the commands' other reads.
        storage_of(report).has_warm_reads =
            storage_of(report).reads_were_cold && !casts_doubt_on_cold_reads(report);
    }

    [[nodiscard]] OwnFindings own_findings(const Report& report) const override {
        return {.first = leading_findings(report), .tell_all_about = is_told_first, .wording_of = wording_of};
    }
};

}  // namespace

const Kind& kind() {
    static const CommandsRules rules;
    static const Kind commands{.schema = schema(),
                               .uses_storage = true,
                               .make_experiment = make_experiment,
                               .rules = rules,
                               .commands_in = commands_in,
                               .check_depends_on_directory = check_depends_on_directory,
                               .complete = add_derived_tables};
    return commands;
}

}  // namespace fsshare::commands
