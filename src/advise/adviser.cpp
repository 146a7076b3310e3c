#include "fsshare/advise/adviser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/driver/executions.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/storage/directory_lock.hpp"
#include "speed_memory.hpp"

namespace fsshare {
namespace {

using Words = std::vector<std::string>;

constexpr Seconds usual_time{110};
/// The share that each step gets of the time that is left when it begins.
constexpr double share_of_sweep = 0.35;
constexpr double share_of_refining = 0.15;
constexpr double share_of_reading = 0.35;
/// Interleaving in small blocks can be a hundred times as slow, so those get smaller files.
constexpr Seconds longest_trial{1.5};
/// Long enough that a few seeks do not show, and short enough for some forty trials.
constexpr Seconds time_for_a_file{0.75};

const Workload& first_arm(const Scenario& scenario) {
    return scenario.tables.front().cells.front().baseline;
}

std::string set_sizes(const char* key, const std::vector<Bytes>& sizes) {
    Words items;
    for (const Bytes size : sizes) items.push_back(fmt::format("{}B", size.count));
    return fmt::format("{}={}", key, join(items, ","));
}

void set_in_variants(Scenario& scenario, std::string_view tables, const char* key, Bytes value) {
    for (Table& table : scenario.tables) {
        if (table.name.starts_with(tables)) table.cells.front().variant.set(key, value);
    }
}

void refuse_own_keys(const Words& overrides) {
    constexpr std::array<std::string_view, 11> varied{"write_limit", "read",        "write",    "read_block",
                                                      "write_block", "advice",      "prefetch", "preallocate",
                                                      "extent_hint", "directories", "kind"};
    for (const std::string& set : overrides) {
        const std::string key = normal_word(set.substr(0, set.find('=')));
        if (std::ranges::count(varied, key) > 0) {
            throw InputError(fmt::format(
                "--set {}: advise chooses {} itself; to choose it, use `fsshare run remedies`", set, key));
        }
    }
}

/// Runs the shipped `advise/` scenarios one after another, each fitted to what the last has shown.
class Adviser {
public:
    Adviser(const AdviceRequest& request, Listener& listener)
        : request_(request), listener_(listener), place_(request.directory) {
        refuse_own_keys(request.overrides);
        const Scenario asked =
            scenario("blocks", {"read_block=32KiB", fmt::format("time_limit={}s", usual_time.count())});
        const Workload& arm = first_arm(asked);
        if (asked.tables.front().cells.size() > 1) {
            throw InputError("advise takes a single value for each key; for a sweep, use `fsshare run`");
        }
        if (arm.get<std::int64_t>("files") < 2) {
            throw InputError("advise needs at least 2 files, or nothing is shared");
        }
        if (arm.get<Bytes>("file_size") < 128_KiB) {
            throw InputError("advise needs files of at least 128 KiB, to try several block sizes");
        }
        if (arm.get<std::string>("read_access") != "sequential") {
            throw InputError("advise models sequential reading; for other kinds, use `fsshare run`");
        }
        time_limit_ = asked.time_limit;
        files_ = static_cast<std::uint64_t>(arm.get<std::int64_t>("files"));
        apply_scheduling(asked);
        // What would refuse any of the runs comes before the probe.
        static_cast<void>(
            PlannedRun(scenario("blocks", {"read_block=32KiB", "file_size=1MiB"}), request.directory)
                .begin_result({}));
        listener_.tell(fmt::format("measuring {}{}", request_.directory,
                                   time_limit_ ? ", for about " + format_duration(*time_limit_) : ""));
        probe_ =
            probe(place_,
                  {.cache = place_.host().mount.value_or(Mount()).in_memory ? Bytes{0} : asked.disk_cache,
                   .time_limit = time_limit_,
                   .space_needed = 256_MiB,
                   .pushes = 8},
                  [this](const std::string& step) { show({.step = step}); });
        speeds_.add_gauges(gauges_of(probe_));
        spent_.written = written_by(probe_);
        spent_.read = probe_.read;
    }

    Advice advise() {
        const std::string file_size = set_sizes("file_size", {fitting_file_size()});
        const Bytes swept_size = first_arm(scenario("blocks", {file_size})).get<Bytes>("file_size");

        std::vector<Report> sweeps{run(sweep_of(blocks_to_try(swept_size), file_size), share_of_sweep)};
        if (const std::vector<Bytes> more = blocks_to_add(sweeps); !more.empty())
            sweeps.push_back(run(sweep_of(more, file_size), share_of_refining));

        const Bytes block = first_arm(scenario("reading", {})).get<Bytes>("block_size");
        // With a single block to a file, nothing would be interleaved.
        const auto larger = [block](Bytes wished, Bytes file) {
            return std::max(block, std::min(std::max(wished, block * 4), file / 2));
        };

        Scenario reading = scenario("reading", {file_size});
        const Bytes good = smallest_good_block(sweeps).value_or(swept_size);
        set_in_variants(reading, "larger-blocks", "read_block",
                        larger(good > block ? good : 4_MiB, swept_size));
        std::vector<Report> remedies{run(std::move(reading), share_of_reading)};

        // Interleaved O_DIRECT writes may seek for every call, so their files are smaller.
        const Bytes written =
            std::min(swept_size, round_up(std::max({swept_size / 8, 2_MiB, block * 8}), 1_MiB));
        Scenario writing = scenario("writing", {}, {set_sizes("file_size", {written})});
        if (!can_write(first_arm(writing))) {
            writing =
                scenario("writing", {"direct=none", "sync=o_dsync"}, {set_sizes("file_size", {written})});
        }
        set_in_variants(writing, "larger-blocks", "write_block", larger(1_MiB, written));
        set_in_variants(writing, "extent-hint", "extent_hint", round_up(written, 1_MiB));
        remedies.push_back(run(std::move(writing), 1));
        listener_.end_progress();

        Advice advice = fsshare::advise(sweeps, remedies, changes_);
        Scenario whole;
        whole.time_limit = time_limit_;
        std::ranges::move(overruns(whole, {.time = watch_.elapsed()}, *sweeps.front().rules),
                          std::back_inserter(advice.warnings));
        return advice;
    }

private:
    /// The user's keys win over `ours`, but not over `fixed`.
    [[nodiscard]] Scenario scenario(const std::string& name, Words ours, const Words& fixed = {}) const {
        ours.insert(ours.end(), request_.overrides.begin(), request_.overrides.end());
        ours.insert(ours.end(), fixed.begin(), fixed.end());
        return load(find_shipped_scenario("advise/" + name), ours);
    }

    [[nodiscard]] bool can_write(const Workload& workload) const {
        return !PlannedRun(scenario("blocks", {}), request_.directory)
                    .experiment()
                    .obstacle(workload, "write");
    }

    /// By the probe's speed, and within the free space.
    [[nodiscard]] Bytes fitting_file_size() const {
        const double speed = probe_.read_speed > 0 ? probe_.read_speed : (16_MiB).real();
        const double wanted =
            std::min((128_MiB).real(), speed * time_for_a_file.count() * 2 / static_cast<double>(files_));
        const Bytes free = room_in(place_.directory()).bytes.value_or(Bytes::max());
        return std::max(
            1_MiB,
            Bytes{std::bit_floor(std::min(static_cast<std::uint64_t>(wanted), free.count / files_ / 2))});
    }

    [[nodiscard]] Scenario sweep_of(const std::vector<Bytes>& blocks, const std::string& file_size) const {
        constexpr std::uint64_t fewest_turns = 8;
        Scenario sweep = scenario("blocks", {file_size, set_sizes("read_block", blocks)});
        const bool size_was_given =
            first_arm(scenario("blocks", {"file_size=1B"})).get<Bytes>("file_size") > Bytes{1};
        const Bytes readahead = place_.host().device.value_or(Device()).readahead.value_or(Bytes{0});
        for (Cell& cell : sweep.tables.front().cells) {
            const Bytes turn = std::max(cell.variant.get<Bytes>("read_block"), readahead);
            Bytes size = cell.variant.get<Bytes>("file_size");
            while (!size_was_given && size / 2 >= turn * fewest_turns &&
                   probe_.seek * static_cast<double>(files_ * units_covering(size, turn)) > longest_trial)
                size = size / 2;
            for (Workload* arm : {&cell.baseline, &cell.variant}) arm->set("file_size", size);
        }
        return sweep;
    }

    void show(Progress progress) const {
        progress.spent.time = watch_.elapsed();
        progress.at_most = true;
        progress.pairs_done += pairs_;
        if (time_limit_) progress.left = std::max(*time_limit_ - progress.spent.time, Seconds{});
        listener_.show_progress(progress);
    }

    /// It gets its share of the time that is left, and its clock goes on from the last one's.
    Report run(Scenario step, double share) {
        const Seconds began = spent_.time = watch_.elapsed();
        step.time_limit =
            time_limit_ ? std::optional(spent_.time + (*time_limit_ - spent_.time) * share) : std::nullopt;
        if (!step.time_limit) step.precision.reset();
        PlannedRun planned(std::move(step), request_.directory);
        ResultHeader header = planned.begin_result({});
        planned.go_on_from(probe_.cold_start, spent_);
        std::uint64_t pairs = 0;
        const auto follow = [&](const Progress& progress) {
            pairs = progress.pairs_done;
            spent_ = progress.spent;
            show(progress);
        };
        planned.shorten(planned.fit(follow), header);
        planned.remember(speeds_.known_to(planned));
        const Result result = run_in_memory(planned, header, follow);
        speeds_.add(planned, result);
        Report report = analyse(result);
        pairs_ += pairs + 1;
        // A change that an earlier run has told shows again in what is remembered of it.
        std::erase_if(storage_of(report).speed_changes, [&](const SpeedChange& change) {
            return change.after < began &&
                   std::ranges::count(changes_, change.phase, &SpeedChange::phase) > 0;
        });
        std::ranges::copy(storage_of(report).speed_changes, std::back_inserter(changes_));
        return report;
    }

    const AdviceRequest& request_;
    Listener& listener_;
    Place place_;
    std::optional<Seconds> time_limit_;
    std::uint64_t files_ = 0;
    Stopwatch watch_;
    Probe probe_;
    Spent spent_;
    SpeedMemory speeds_;
    std::vector<SpeedChange> changes_;
    std::uint64_t pairs_ = 0;
};

}  // namespace

Advice measure_and_advise(const AdviceRequest& request, Listener& listener) {
    const DirectoryLock lock(
        open_target(request.directory, "give a directory on the file system to measure").name());
    return Adviser(request, listener).advise();
}

}  // namespace fsshare
