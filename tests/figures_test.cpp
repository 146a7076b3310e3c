// What follows from the one declaration of a figure.

#include "fsshare/base/json.hpp"
#include "fsshare/render/text_writer.hpp"
#include "fsshare/report/cell_records.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/report/stored_report.hpp"
#include "support/catch.hpp"
#include "support/results.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

constexpr Figure queries{.name = "server.queries",
                         .unit = Unit::count,
                         .reading = "queries",
                         .column = "queries",
                         .table = "The server",
                         .title = "queries",
                         .better = Better::higher};

class ServerRules final : public ReportRules {
public:
    ServerRules() : ReportRules({.figures = {&queries, 1}}) {}
    void add_cells(doc::Document& document, const TableReport& table) const override {
        ReportRules::add_cells(document, table);
        add_figure_table(document, queries.table, declared().figures, table);
    }
};

const ReportRules& server_rules(std::string_view /*kind*/ = {}) {
    static const ServerRules rules;
    return rules;
}

/// Both arms take a second, in which the baseline serves 800 queries and the variant 200.
Result result_with_queries() {
    Result result = result_with({1});
    for (TrialRecord& trial : result.trials) {
        trial.measurements[0].readings.set(
            "queries", trial.trial == 0 ? 800.0 : 200.0 + static_cast<double>(trial.round) - 1);
    }
    return result;
}

std::string details_of(const Report& report) {
    return write_text(document_of(report, {.all = true}), {.colour = false, .prose_width = 500});
}

Report stored_and_read(const Report& report) {
    return parse_report(json_text_of(report), "report", server_rules);
}

}  // namespace

TEST_CASE("a declared figure is in JSON, in a stored report, in CSV and in its table") {
    const Report report = analyse(result_with_queries(), server_rules());
    const Json json = Json::parse(json_text_of(report));
    CHECK(json["tables"][0]["cells"][0]["variant"]["server"].dump() == R"({"queries":200})");
    CHECK(stored_and_read(report).tables[0].cells[0].baseline.figures.number("server.queries") == 800);
    CHECK(record_of(report, "t", "read", {}, {}, report.tables[0].cells[0]).number("variant_queries") == 200);
    CHECK_THAT(details_of(report), has("The server") && has("separate         800"));
}

TEST_CASE("a cell can compare any figure, and its ratio is above 1 where the variant is worse") {
    Result result = result_with_queries();
    Compared& compared = result.header.scenario.tables[0].compared = compared_as(queries);
    compared.better = GENERATE(Better::higher, Better::lower);
    const bool is_worse = compared.better == Better::higher;
    const Report analysed = analyse(result, server_rules());
    for (const Report& report : {analysed, stored_and_read(analysed)}) {
        const CellReport& cell = report.tables[0].cells[0];
        CHECK(cell.compared == compared);
        CHECK(cell.variant.values == std::vector{199.0, 200.0, 201.0});
        CHECK(estimate_of(cell).ratio == Approx(is_worse ? 4 : 0.25).epsilon(0.001));
        CHECK(cell.verdict == (is_worse ? Verdict::slower : Verdict::faster));
        CHECK_THAT(details_of(report), has("has 0.25× as much queries as") && has("800") && !has("as long"));
    }

    result.trials[1].measurements[0].readings = {};
    CHECK_THAT(analyse(result, server_rules()).tables[0].cells[0].reason.value_or(""),
               has("a trial gave no queries above 0; on average"));
}

TEST_CASE("a round that was paused or not cold counts for no figure") {
    const auto [name, value] =
        GENERATE(table<std::string, Value>({{reading::paused, true}, {files::reading::resident, 100_MiB}}));
    Result result = result_with({2});
    result.executions[0].beginning.drops_spoiled = true;
    result.trials[3].measurements[0].time = Seconds(50);
    result.trials[3].measurements[0].readings.set(name, value);
    const CellReport mended = analyse(result).tables[0].cells[0];
    CHECK(estimate_of(mended).ratio == Approx(2));
    CHECK(mended.rounds == std::vector<std::size_t>{2});
    CHECK(mended.flags.size() == 1);

    result.trials[0].measurements[0].readings.set(name, value);
    const Report thinned = analyse(result);
    CHECK(weighty_warnings(thinned).size() == 1);
    CHECK(thinned.tables[0].cells[0].flags == mended.flags);

    for (TrialRecord& trial : result.trials) trial.measurements[0].readings.set(name, value);
    const Report withheld = analyse(result);
    CHECK_FALSE(withheld.tables[0].cells[0].estimate);
    CHECK(weighty_warnings(withheld).size() == 1);
    CHECK_THAT(details_of(withheld), has("every round was spoiled"));
}
