// What a report says about clients, from made-up readings.

#include "fsshare/report/output.hpp"
#include "fsshare/result/result_format.hpp"
#include "support/results.hpp"
#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Each client reads 100 MiB in a second, until the total reaches that of `most_served` of them.
Result result_for(const std::vector<int>& counts, int most_served, std::int64_t rounds = 6) {
    Words names;
    for (const int count : counts) names.push_back(std::to_string(count));
    Result result;
    result.header.scenario = load_files_scenario(
        "[[table]]\nname = 't'\nmeasure = 'read'\nbaseline = { start = 'in_turn' }\nvariant = { start = "
        "'together' }",
        {"clients=" + join(names, ",")});
    result.header.host.directory = "/shared";
    for (int rank = 0; rank < counts.back(); ++rank)
        result.header.host.clients.push_back("node" + std::to_string(rank / 8));
    auto& pairings = result.header.pairings.emplace_back();
    for (const int count : counts) {
        const TrialId first = 2 * pairings.size();
        pairings.push_back({.baseline = first, .variant = first + 1});
        for (std::int64_t round = 0; round < rounds; ++round) {
            const double each = (1 + 0.001 * static_cast<double>(round)) *
                                std::max(1.0, static_cast<double>(count) / most_served);
            for (const bool together : {false, true}) {
                Measurement trial = cold_read(together ? each : count);
                trial.readings.set(files::reading::bytes, 100_MiB * static_cast<std::uint64_t>(count));
                for (int rank = 0; rank < count; ++rank)
                    trial.clients.push_back((together ? each : 1) - rank * 1e-6);
                result.trials.push_back(
                    {.trial = first + (together ? 1 : 0), .round = round, .measurements = {trial}});
            }
        }
    }
    result.executions[0] = {.beginning = {.rounds = rounds}, .ending = ExecutionEnd{}};
    return result;
}

}  // namespace

TEST_CASE("a report says at how many clients the total stops growing") {
    CHECK_THAT(analyse(result_for({1, 2, 4, 8, 16}, 4)).findings.front(),
               has("stops growing at 4 clients: it is 399 MiB/s") && !has("noise"));
    CHECK_THAT(analyse(result_for({1, 2, 4}, 100)).findings.front(),
               has("still grows at 4 clients") && !has("noise"));
    CHECK_THAT(analyse(result_for({1, 2, 4}, 2, 1)).findings.front(), has("noise is too large"));
}

TEST_CASE("a client that is always slow is named, and one that is slow once is not") {
    Result result = result_for({16}, 16);
    result.trials[1].measurements[0].clients[3] = 9;
    CHECK_THAT(join(analyse(result).findings, " "), !has("straggler"));
    for (TrialRecord& trial : result.trials) trial.measurements[0].clients[11] *= 2;
    CHECK_THAT(join(analyse(result).findings, " "), has("Rank 11 on node1 is a straggler: it takes 2.00×"));
}

// tools/scale times the same.
TEST_CASE_METHOD(Workbench, "a result for 10,000 clients stays within the limits of stored documents",
                 "[slow]") {
    const Result result = result_for({1, 100, 4096, 8192, 10'000}, 500);
    std::string lines = line_of(result.header) + line_of(result.executions.at(0).beginning);
    for (const TrialRecord& trial : result.trials) lines += line_of(trial);
    write_file(home / "r", lines + line_of(ExecutionEnd{}));
    write_file(home / "report.json", expect(0, {"report", "r", "--format", "json"}).out);
    const std::string text = expect(0, {"report", "report.json"}).out;
    CHECK_THAT(text, has("10000 ranks on 1250 hosts") && has("stops growing at 4096"));
    CHECK(std::ranges::count(text, '\n') <= 40);
}
