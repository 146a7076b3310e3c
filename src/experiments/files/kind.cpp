#include "fsshare/experiments/files/kind.hpp"

#include <algorithm>

#include "arm_figures.hpp"
#include "cell_tables.hpp"
#include "client_findings.hpp"
#include "file_system_findings.hpp"
#include "fsshare/experiments/common/storage_rules.hpp"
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

std::vector<ExtraColumn> extra_columns() {
    std::vector<ExtraColumn> columns = surroundings_columns();
    columns.insert(columns.begin(), {.title = "fragments", .figure = change_in_fragments});
    columns.push_back({.title = "a client takes", .figure = spread_of_clients});
    return columns;
}

class FilesRules final : public StorageRules {
public:
    FilesRules()
        : StorageRules({.keys = schema().keys,
                        .figures = figures(),
                        .trial_warnings = trial_warnings(),
                        .extra_columns = extra_columns(),
                        .how_to_shorten = "run fewer cells or smaller files",
                        .times_single_calls = true}) {}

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

    [[nodiscard]] bool latencies_matter(const TableReport& table) const override {
        return has_concurrent_calls(table);
    }

private:
    void sum_up_own(Report& report, const Samples& all) const override {
        say_whether_reads_were_cold(report, all);
        volumes::allow_for_flushes(report);
    }

    [[nodiscard]] OwnFindings own_findings(const Report& report) const override {
        OwnFindings own{.first = winners_of(report),
                        .later = client_findings(report),
                        .wording_of = wording_of,
                        .advice_for = advice_for};
        std::ranges::move(scaling_findings(report), std::back_inserter(own.first));
        std::ranges::move(surroundings_findings(report), std::back_inserter(own.later));
        std::ranges::move(residue_findings(report), std::back_inserter(own.later));
        return own;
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
