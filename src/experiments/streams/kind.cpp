#include "fsshare/experiments/streams/kind.hpp"

#include <algorithm>

#include "experiment.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/storage_checks.hpp"
#include "fsshare/experiments/common/storage_rules.hpp"
#include "fsshare/experiments/volumes/figures.hpp"
#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/experiments/volumes/warnings.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "workload.hpp"

namespace fsshare::streams {
namespace {

bool reads(const Measurement& trial) {
    return reading_of(trial, reading::consumed) > 0;
}

bool can_count(const Measurement& trial, const Host& host) {
    return trial.readings.number(reading::storage) &&
           (fetcher_on(host) == Fetcher::kernel ||
            trial.readings.find(volumes::reading::volume_type) != nullptr);
}

/// Readers share the edges of their passages, and a small file may lie in its inode.
double share_delivered(const Measurement& trial, const Host& host) {
    constexpr double tolerated = 0.9;
    if (!reads(trial) || !can_count(trial, host)) return 1;
    const double share = reading_of(trial, reading::storage) / reading_of(trial, reading::consumed);
    return share < tolerated ? share : 1;
}

bool is_unproven(const Measurement& trial, const Host& host) {
    return reads(trial) && !is_past_disk_cache(trial) &&
           (!can_count(trial, host) || (host.device && host.device->cached_loop));
}

std::string why_unproven(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The files had left the page cache, but this storage has a cache of its own, which may have held "
           "data that was used lately.";
}

/// Each flush is allowed the journal entry of one, and a copy of the data.
double foreign_bytes(const Measurement& trial, const Host& host) {
    if (!can_count(trial, host)) return 0;
    const double read = reading_of(trial, reading::storage);
    const double written = reading_of(trial, reading::own_written);
    const double others_read = reading_of(trial, reading::disk_read) - read;
    const double others_written = reading_of(trial, reading::disk_written) - written;
    return (others_read > (4_MiB).real() + read * 0.1 ? others_read : 0) +
           (others_written > (4_MiB).real() + written + reading_of(trial, reading::flushes) * (512_KiB).real()
                ? others_written
                : 0);
}

std::vector<TrialWarning> trial_warnings() {
    std::vector<TrialWarning> warnings = storage_checks(
        {.share_cached = [](const Measurement& /*trial*/) { return 0.0; },
         .share_delivered = share_delivered,
         .is_spoiled_unless_cold = false,
         .to_get_cold =
             "That happens on tmpfs, with compressed files, and while a program has the files mapped.",
         .is_unproven = is_unproven,
         .why_unproven = why_unproven,
         .foreign_bytes = foreign_bytes,
         .own_bytes =
             [](const Measurement& trial) {
                 return reading_of(trial, reading::consumed) + reading_of(trial, reading::own_written);
             },
         .about_others = "`pidstat -d 1` shows who to stop.",
         .to_take_longer = "Give it more data to read."});
    std::ranges::move(volumes::trial_warnings(), std::back_inserter(warnings));
    return warnings;
}

Figures figures() {
    static const std::vector<Figure> own{{.name = "files_per_second",
                                          .unit = Unit::amount,
                                          .reading = reading::files_per_second,
                                          .column = "files_per_second"},
                                         {.name = "longest_stall",
                                          .unit = Unit::seconds,
                                          .summing = Summing::largest,
                                          .reading = fsshare::reading::longest_stall,
                                          .column = "longest_stall",
                                          .table = calls_caption,
                                          .title = "longest stall"},
                                         {.name = "watched_seconds",
                                          .unit = Unit::seconds,
                                          .summing = Summing::largest,
                                          .reading = fsshare::reading::watched,
                                          .column = "watched_seconds"}};
    static const std::vector<Figure> all = joined({figures_of_every_arm(), own, volumes::figures()});
    return all;
}

class StreamsRules final : public StorageRules {
public:
    StreamsRules()
        : StorageRules({.keys = schema().keys,
                        .figures = figures(),
                        .trial_warnings = trial_warnings(),
                        .how_to_shorten = "ask for one --work",
                        .times_single_calls = true}) {}

    [[nodiscard]] bool latencies_matter(const TableReport& /*table*/) const override { return true; }

private:
    void sum_up_own(Report& report, const Samples& all) const override {
        volumes::allow_for_flushes(report);
        // The readers of sustained work meet what was written a moment ago.
        storage_of(report).reads_were_cold =
            report.run.scenario.course != Course::timeline &&
            std::ranges::any_of(all, [](const Measurement* trial) { return reads(*trial); });
    }
};

}  // namespace

const Kind& kind() {
    static const StreamsRules rules;
    static const Kind streams{.schema = schema(),
                              .uses_storage = true,
                              .make_experiment = make_experiment,
                              .rules = rules,
                              .complete = complete};
    return streams;
}

}  // namespace fsshare::streams
