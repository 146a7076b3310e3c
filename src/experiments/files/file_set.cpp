#include "file_set.hpp"

#include <fmt/format.h>

#include <utility>

#include "counters.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/layout/file_set_layout.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/runner/counter_readings.hpp"
#include "fsshare/runner/usage_readings.hpp"

namespace fsshare::files {
namespace {

struct Wait {
    Seconds window;
    Seconds patience;
};
// Journal commits and discards trail a write or a removal; only readahead trails a read.
constexpr Wait after_write{.window = Seconds(0.05), .patience = Seconds(2)};
constexpr Wait after_read{.window = Seconds(0.01), .patience = Seconds(0.5)};

/// Unknown if it is unknown for any file.
template <typename Function>
std::optional<Bytes> sum_over(std::span<const File> files, const Function& bytes_of) {
    std::optional<Bytes> sum = Bytes{0};
    for (const File& file : files) {
        const std::optional<Bytes> part = bytes_of(file);
        sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
    }
    return sum;
}

std::int64_t flushes_of(const WritePhase& phase) {
    const Pattern& pattern = phase.pattern;
    const std::uint64_t blocks = units_covering(pattern.file_size, pattern.block);
    std::uint64_t each_file = 1;
    if (pattern.flush_each_block) each_file += blocks;
    if ((phase.creation.open_flags & O_DSYNC) != 0) {
        each_file += blocks * units_covering(pattern.block, pattern.call);
    }
    return static_cast<std::int64_t>(each_file * pattern.files);
}

Measurement measurement_of(const char* measure, Seconds time, Fields readings,
                           const TransferOutcome& outcome) {
    readings.set(reading::bytes, outcome.moved);
    readings.set(reading::depth, outcome.depth);
    readings.set(reading::asked_depth, std::int64_t{outcome.asked_depth});
    if (outcome.stream_seconds.empty()) {
        readings.set(reading::submitted_switches, static_cast<std::int64_t>(outcome.submitted_switches));
        readings.set(reading::completed_switches, static_cast<std::int64_t>(outcome.completed_switches));
    }
    return {.measure = measure,
            .time = time,
            .readings = std::move(readings),
            .latencies = outcome.latencies,
            .streams = outcome.stream_seconds};
}

}  // namespace

FileSet::FileSet(const Target& target, const WritePhase& phase, Seed seed)
    : data_(seed),
      target_(target),
      phase_(phase),
      scratch_(target.directory, target.naming, phase.pattern.files, phase.creation) {}

std::vector<Measurement> FileSet::build(bool timed, Seed seed) {
    // Commits the removal of the last set, so that every set finds the same free space.
    target_.directory.sync_file_system();
    wait_for_space(target_, phase_);
    // Before the threads, which inherit it.
    const CounterGroup group(target_.counters, true);
    Transfer transfer({.files = scratch_.files(),
                       .direction = Direction::write,
                       .pattern = phase_.pattern,
                       .seed = seed,
                       .method = phase_.method,
                       .data = &data_});
    Fields whole{{.name = reading::quiet, .value = timed ? wait_until_quiet() : Value()},
                 {.name = reading::flushes, .value = flushes_of(phase_)}};

    const MigrationCount migrations;
    const Counters at_start = counters_before(target_.monitor);
    group.start();
    const Stopwatch watch;
    transfer.run();
    const Seconds calls_time = watch.elapsed();
    // Only what is quick to read, as the other clock runs on.
    const Usage usage_of_calls = process_usage();
    const auto counts_of_calls = group.counts();
    const auto after_calls = target_.monitor.activity();
    for (const File& file : scratch_.files()) {
        stop_if_asked();
        file.sync();
    }
    const Seconds whole_time = watch.elapsed();
    group.stop();
    const Counters at_end = counters_after(target_.monitor);
    stirred_ = true;

    add_disk_traffic(whole, at_start, at_end);
    Fields calls = whole;
    add_device_activity(whole, at_start.device, at_end.device, &DeviceActivity::writes);
    add_usage(whole, at_start.usage, at_end.usage, migrations.so_far());
    add_device_activity(calls, at_start.device, after_calls, &DeviceActivity::writes);
    add_usage(calls, at_start.usage, usage_of_calls, std::nullopt);
    add_counts(whole, target_.counters, group.counts());
    add_counts(calls, target_.counters, counts_of_calls);
    const TransferOutcome outcome = transfer.outcome();
    return {measurement_of(measure::write, whole_time, whole, outcome),
            measurement_of(measure::write_calls, calls_time, calls, outcome)};
}

std::vector<Measurement> FileSet::act(const Workload& workload, Seed seed) {
    const ReadPhase phase = read_phase(workload);
    const Bytes distinct = distinct_bytes(phase.pattern, seed);
    scratch_.reopen_for_reading(phase.open_flags);
    if (stirred_) target_.directory.sync_file_system();
    Fields readings = prepare_cache(phase.cache);
    if (phase.advice != POSIX_FADV_NORMAL) {
        for (const File& file : scratch_.files()) file.advise(phase.advice);
    }
    const CounterGroup group(target_.counters, true);
    Transfer transfer({.files = scratch_.files(),
                       .pattern = phase.pattern,
                       .seed = seed,
                       .method = phase.method,
                       .data = phase.verify ? &data_ : nullptr,
                       .prefetch_part = target_.prefetch_part});
    readings.set(reading::quiet, wait_until_quiet());

    const MigrationCount migrations;
    const Counters before = counters_before(target_.monitor);
    group.start();
    const Stopwatch watch;
    transfer.run();
    const Seconds time = watch.elapsed();
    group.stop();
    const Counters after = counters_after(target_.monitor);

    readings.set(reading::distinct, distinct);
    if (phase.verify) readings.set(reading::verified, true);
    add_disk_traffic(readings, before, after);
    add_device_activity(readings, before.device, after.device, &DeviceActivity::reads);
    add_usage(readings, before.usage, after.usage, migrations.so_far());
    add_counts(readings, target_.counters, group.counts());
    return {measurement_of(measure::read, time, readings, transfer.outcome())};
}

Fields FileSet::inspect() const {
    const FileSetLayout layout = look_at(scratch_.files());
    if (layout.unknown != Unknown::no) {
        return {{.name = reading::unavailable, .value = name_of(layout.unknown)}};
    }
    return {{.name = reading::fragments_per_file,
             .value = static_cast<double>(layout.fragments) / phase_.pattern.files},
            {.name = reading::switches,
             .value = layout.switches ? static_cast<std::int64_t>(*layout.switches) : Value()},
            {.name = reading::strip, .value = value_or_null(layout.strip)}};
}

std::string FileSet::keep() {
    const Pattern& pattern = phase_.pattern;
    const Creation& creation = phase_.creation;
    std::vector<std::string> how{pattern.sharing == Sharing::parallel ? "in parallel" : "separately"};
    if (pattern.sharing == Sharing::interleaved) how = {"interleaved by " + exact_size(pattern.block)};
    if (pattern.access == Access::shuffled) how.emplace_back("shuffled");
    if ((creation.open_flags & O_DSYNC) != 0 || pattern.flush_each_block) how.emplace_back("synchronously");
    if ((creation.open_flags & O_DIRECT) != 0) how.emplace_back("with O_DIRECT");
    if (phase_.method.engine == EngineKind::io_uring) {
        how.push_back(fmt::format("at depth {}", phase_.method.depth));
    }
    if (phase_.method.step > Bytes{0}) how.push_back("preallocated by " + exact_size(phase_.method.step));
    if (creation.extent_hint > Bytes{0}) {
        how.push_back("with an extent size hint of " + exact_size(creation.extent_hint));
    }
    if (creation.directory_each) how.emplace_back("from a directory each");
    return fmt::format("{} of {}, written {}, in {}", counted(pattern.files, "file"),
                       exact_size(pattern.file_size), listed(how, "and"), scratch_.keep());
}

Fields FileSet::prepare_cache(Cache cache) {
    const auto state = [](const char* how, const std::optional<Bytes>& resident) {
        return Fields{{.name = reading::cache, .value = how},
                      {.name = reading::resident, .value = value_or_null(resident)}};
    };
    if (cache == Cache::warm) return state("warm", warm_up());
    const bool drop = cache == Cache::drop && target_.may_drop_caches;
    if (drop) drop_caches();
    return state(drop ? "drop" : "evict",
                 sum_over(scratch_.files(), target_.in_memory ? resident_bytes : evict));
}

std::optional<Bytes> FileSet::warm_up() {
    const Pattern& written = phase_.pattern;
    if (const auto resident = sum_over(scratch_.files(), resident_bytes);
        resident == written.file_size * written.files) {
        return resident;
    }
    const Pattern whole{
        .files = written.files, .file_size = written.file_size, .block = written.file_size, .call = 1_MiB};
    Transfer({.files = scratch_.files(), .pattern = whole}).run();
    scratch_.reopen_for_reading();
    return sum_over(scratch_.files(), resident_bytes);
}

Value FileSet::wait_until_quiet() {
    const Wait wait = std::exchange(stirred_, false) ? after_write : after_read;
    return value_or_null(target_.monitor.wait_until_quiet(wait.window, wait.patience));
}

}  // namespace fsshare::files
