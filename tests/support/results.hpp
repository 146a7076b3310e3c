#pragma once

#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/result/result.hpp"
#include "scenarios.hpp"

namespace fsshare::test {

inline Measurement cold_read(double seconds) {
    return {.measure = "read",
            .time = Seconds(seconds),
            .readings = {{.name = files::reading::cache, .value = "evict"},
                         {.name = files::reading::resident, .value = Bytes{0}},
                         {.name = files::reading::bytes, .value = 100_MiB},
                         {.name = files::reading::distinct, .value = 100_MiB},
                         {.name = files::reading::storage, .value = 100_MiB},
                         {.name = files::reading::submitted_switches, .value = std::int64_t{511}},
                         {.name = files::reading::requests, .value = std::int64_t{1500}}}};
}

/// A complete result of three rounds in which each cell's baseline takes a second, and its variant about
/// the cell's entry in `ratios`. Cell n has the trials 2n and 2n + 1.
inline Result result_with(const std::vector<double>& ratios, const std::vector<std::string>& overrides = {}) {
    Result result;
    result.header.scenario = load_files_scenario(
        "rounds = 3\n[[table]]\nname = 't'\ntitle = 'Reading'\nmeasure = 'read'\n"
        "baseline = { read = 'separate' }\nvariant = { read = 'interleaved' }",
        overrides);
    result.header.label = "disk";
    result.header.host.directory = "/mnt/disk";
    result.header.pairings.emplace_back();
    for (std::size_t cell = 0; cell < ratios.size(); ++cell) {
        result.header.pairings[0].push_back({.baseline = 2 * cell, .variant = 2 * cell + 1});
        std::int64_t round = 0;
        for (const double wobble : {1.01, 1.0, 1 / 1.01}) {
            result.trials.push_back({.trial = 2 * cell, .round = round, .measurements = {cold_read(1)}});
            result.trials.push_back({.trial = 2 * cell + 1,
                                     .round = round++,
                                     .measurements = {cold_read(ratios[cell] * wobble)}});
        }
    }
    result.executions[0] = {.beginning = {.rounds = 3}, .ending = ExecutionEnd{}};
    return result;
}

}  // namespace fsshare::test
