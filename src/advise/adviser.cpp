#include "fsshare/advise/adviser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/driver/executions.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/storage/directory_lock.hpp"

namespace fsshare {
namespace {

using Words = std::vector<std::string>;

constexpr Seconds usual_time{110};
/// The share that each step gets of the time that is left when it begins.
constexpr double share_of_sweep = 0.35;
constexpr double share_of_refining = 0.15;
constexpr double share_of_reading = 0.35;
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
    Adviser(const AdviceRequest& request, Listener& listener) : request_(request), listener_(listener) {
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
    }

    Advice advise() {
        const Bytes size = fitting_file_size();
        const std::string file_size = set_sizes("file_size", {size});
        const Bytes swept_size = first_arm(scenario("blocks", {file_size})).get<Bytes>("file_size");
        listener_.tell(fmt::format("measuring {}{}", request_.directory,
                                   time_limit_ ? ", for about " + format_duration(*time_limit_) : ""));

        std::vector<Report> sweeps{
            run(scenario("blocks", {file_size, set_sizes("read_block", blocks_to_try(swept_size))}),
                share_of_sweep)};
        if (const std::vector<Bytes> more = blocks_to_add(sweeps); !more.empty()) {
            sweeps.push_back(
                run(scenario("blocks", {file_size, set_sizes("read_block", more)}), share_of_refining));
        }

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

        Advice advice = fsshare::advise(sweeps, remedies);
        if (time_limit_) {
            std::ranges::move(overrun(*time_limit_, watch_.elapsed(), *sweeps.front().rules),
                              std::back_inserter(advice.warnings));
        }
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

    /// Sizes the files by timing one small read, and keeps them within the free space.
    Bytes fitting_file_size() {
        const Words small{"file_size=4MiB", "read_block=1MiB", "rounds=1", "precision=off"};
        const Report probe = run(load(find_shipped_scenario("advise/blocks"), small), 0);
        const double speed = probe.tables.front().cells.front().baseline.bytes_per_second.value_or(0);
        const double wanted =
            std::min((128_MiB).real(), speed * time_for_a_file.count() * 2 / static_cast<double>(files_));
        const Bytes free = room_in(open_target(request_.directory)).bytes.value_or(Bytes::max());
        return std::max(
            1_MiB,
            Bytes{std::bit_floor(std::min(static_cast<std::uint64_t>(wanted), free.count / files_ / 2))});
    }

    Report run(Scenario step, double share) {
        const Seconds left = time_limit_.value_or(Seconds{}) - watch_.elapsed();
        if (time_limit_) step.time_limit = left * share;
        PlannedRun planned(std::move(step), request_.directory);
        const ResultHeader header = planned.begin_result({});
        ResultWriter writer(header);
        static_cast<void>(run_executions(planned, header, writer, {}, [&](const Progress& progress) {
            Progress whole{.elapsed = watch_.elapsed(),
                           .left = {},
                           .at_most = true,
                           .trials_done = trials_ + progress.trials_done};
            if (time_limit_) {
                whole.left = std::max(*time_limit_ - whole.elapsed, progress.left.value_or(Seconds{}));
            }
            if (share > 0) listener_.show_progress(whole);
        }));
        trials_ += writer.result().trials.size();
        return analyse(writer.result());
    }

    const AdviceRequest& request_;
    Listener& listener_;
    std::optional<Seconds> time_limit_;
    std::uint64_t files_ = 0;
    Stopwatch watch_;

    std::uint64_t trials_ = 0;
};

}  // namespace

Advice measure_and_advise(const AdviceRequest& request, Listener& listener) {
    const DirectoryLock lock(
        open_target(request.directory, "give a directory on the file system to measure").name());
    return Adviser(request, listener).advise();
}

}  // namespace fsshare
