#include "fsshare/experiments/files/kind.hpp"

#include <algorithm>

#include "arm_figures.hpp"
#include "cell_tables.hpp"
#include "client_findings.hpp"
#include "file_system_findings.hpp"
#include "fsshare/experiments/files/experiment.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/volumes/warnings.hpp"
#include "fsshare/render/sections.hpp"
#include "residue_findings.hpp"
#include "shortening.hpp"
#include "surroundings_findings.hpp"
#include "table_advice.hpp"
#include "trial_warnings.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

class FilesRules final : public ReportRules {
public:
    [[nodiscard]] Keys keys() const override { return schema().keys; }
    [[nodiscard]] std::vector<TrialWarning> trial_warnings() const override {
        return files::trial_warnings();
    }

    [[nodiscard]] Figures figures() const override { return files::figures(); }
    void sum_up(Report& report, const Samples& all) const override {
        say_whether_reads_were_cold(report, all);
        volumes::allow_for_flushes(report);
    }

    [[nodiscard]] std::optional<Wording> wording_of(const TableReport& table, const CellReport& cell,
                                                    const Fields& shared) const override {
        return files::wording_of(table, cell, shared);
    }
    [[nodiscard]] std::string advice_for(const Cells& cells, const Report& report) const override {
        return files::advice_for(cells, report.run.host);
    }
    [[nodiscard]] std::string how_to_shorten() const override { return "run fewer cells or smaller files"; }
    [[nodiscard]] std::vector<std::string> findings_of(const Report& report) const override {
        std::vector<std::string> findings = client_findings(report);
        std::ranges::move(surroundings_findings(report), std::back_inserter(findings));
        std::ranges::move(residue_findings(report), std::back_inserter(findings));
        return findings;
    }
    [[nodiscard]] std::vector<std::string> leading_findings(const Report& report) const override {
        std::vector<std::string> findings = winners_of(report);
        std::ranges::move(scaling_findings(report), std::back_inserter(findings));
        return findings;
    }

    /// Leaves out what a warning has said already.
    [[nodiscard]] std::vector<Check> weighty_checks(const Report& report) const override {
        const auto warned = [&report](std::string_view code) {
            return std::ranges::count(report.warnings, code, &Note::code) > 0;
        };
        std::vector<Check> checks = warnings_that_move_disk_figures(report.run.checks);
        std::erase_if(checks, [&warned](const Check& check) {
            // The trials' own counters know better than a glance before the run whether the disk was in use.
            return (check.id == "backing" && warned("in_memory"_code)) ||
                   (check.id == "loop_device" && warned("cached_loop"_code)) || check.id == "current_io";
        });
        return checks;
    }

    void add_cells(doc::Document& document, const TableReport& table) const override {
        files::add_cells(document, table);
        add_figure_table(document, surroundings_caption, figures(), table);
    }

    [[nodiscard]] std::vector<ExtraColumn> extra_columns() const override {
        std::vector<ExtraColumn> columns = surroundings_columns();
        columns.insert(columns.begin(), {.title = "fragments", .figure = change_in_fragments});
        columns.push_back({.title = "a client takes", .figure = spread_of_clients});
        return columns;
    }

    [[nodiscard]] bool times_single_calls() const override { return true; }
    [[nodiscard]] bool latencies_matter(const TableReport& table) const override {
        return has_concurrent_calls(table);
    }
};

}  // namespace

const Kind& kind() {
    static const FilesRules rules;
    static const Kind files{.schema = schema(),
                            .uses_storage = true,
                            .make_experiment = make_experiment,
                            .rules = rules,
                            .shortened = shortened,
                            .sample_of = sample_of};
    return files;
}

}  // namespace fsshare::files
