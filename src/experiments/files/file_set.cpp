#include "fsshare/experiments/files/file_set.hpp"

#include <fmt/format.h>

#include <utility>

#include "background.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/direct_io.hpp"
#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/files/timed_window.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/layout/file_set_layout.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/os/signals.hpp"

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

/// What the file system wrote for its journal and its trees. The disk's counter has strangers' writes too, so
/// it counts only as far as flushes can explain it.
Bytes own_records_of(const Measurement& write) {
    const Fields& readings = write.readings;
    const Bytes data = readings.get<Bytes>(reading::bytes) +
                       readings.known<Bytes>(reading::background_written).value_or(Bytes{0});
    const Bytes all = readings.known<Bytes>(reading::device_written).value_or(data);
    return std::min(all - std::min(all, data),
                    512_KiB * static_cast<std::uint64_t>(readings.get<std::int64_t>(reading::flushes)));
}

Measurement with_outcome(Measurement measurement, const TransferOutcome& outcome) {
    Fields& readings = measurement.readings;
    readings.set(reading::bytes, outcome.moved);
    readings.set(reading::depth, outcome.depth);
    readings.set(reading::asked_depth, std::int64_t{outcome.asked_depth});
    if (outcome.stream_seconds.empty()) {
        readings.set(reading::submitted_switches, static_cast<std::int64_t>(outcome.submitted_switches));
        readings.set(reading::completed_switches, static_cast<std::int64_t>(outcome.completed_switches));
    }
    measurement.latencies = outcome.latencies;
    measurement.streams = outcome.stream_seconds;
    return measurement;
}

}  // namespace

FileSet::FileSet(const Target& target, const Workload& workload, Seed seed, std::unique_ptr<TestFiles> files)
    : data_(seed),
      target_(target),
      phase_(write_phase(workload)),
      company_(company_plan(workload)),
      seed_(seed),
      files_(files ? std::move(files) : own_files(target, phase_)) {}

std::vector<Measurement> FileSet::build(bool timed, Seed seed) {
    Background background(target_, timed ? company_ : CompanyPlan(), seed_ / 1 / files_->slice().first_file);
    // Commits the removal of the last set, so that every set finds the same free space.
    target_.sync();
    wait_for_space(target_, phase_);
    TimedWindow window(target_, Direction::write, background.company());
    Transfer transfer({.files = files_->files(),
                       .direction = Direction::write,
                       .pattern = phase_.pattern,
                       .seed = seed,
                       .method = phase_.method,
                       .data = &data_,
                       .slice = files_->slice()});
    *target_.stirred = true;
    Fields readings{{.name = reading::quiet, .value = timed ? wait_until_quiet() : Value()},
                    {.name = reading::flushes, .value = flushes_of(phase_)}};

    window.start([this] { files_->before_timing(); });
    transfer.run();
    window.lap();
    for (const File& file : files_->files()) {
        stop_if_asked();
        file.sync();
    }
    window.stop([this] { files_->after_timing(); });
    *target_.stirred = true;

    const TransferOutcome outcome = transfer.outcome();
    if (timed && (phase_.creation.open_flags & O_DIRECT) != 0) {
        readings.set(reading::buffered, buffered_by_write(outcome.moved, seed));
        const bool queued = phase_.method.depth > 1 && phase_.pattern.call < phase_.pattern.file_size;
        if (queued && lacks_extents(files_->files().front()))
            readings.set(reading::queued_without_extents, true);
    }
    background.add_to(readings);
    Measurement whole = with_outcome(window.whole(measure::write, readings), outcome);
    whole.traffic = {.bytes = outcome.moved,
                     .also_written = own_records_of(whole),
                     .written_to_prepare = background.written()};
    if (!target_.in_memory) whole.traffic.phase = Phase::write;
    return {std::move(whole), with_outcome(window.until_lap(measure::write_calls, readings), outcome)};
}

std::vector<Measurement> FileSet::act(const Workload& workload, Seed seed) {
    const ReadPhase phase = read_phase(workload);
    const Bytes distinct = distinct_bytes(phase.pattern, seed);
    files_->reopen_for_reading(phase.open_flags);
    Background background(target_, company_plan(workload), seed);
    const bool has_company = background.company() != nullptr;
    if (has_company) *target_.stirred = true;
    if (*target_.stirred) target_.sync();
    Fields readings = prepare_cache(phase.cache);
    if (phase.advice != POSIX_FADV_NORMAL) {
        for (const File& file : files_->files()) file.advise(phase.advice);
    }
    TimedWindow window(target_, Direction::read, background.company());
    Transfer transfer({.files = files_->files(),
                       .pattern = phase.pattern,
                       .seed = seed,
                       .method = phase.method,
                       .data = phase.verify ? &data_ : nullptr,
                       .prefetch_part = target_.prefetch_part,
                       .slice = files_->slice()});
    readings.set(reading::quiet, wait_until_quiet());

    window.start([this] { files_->before_timing(); });
    transfer.run();
    window.stop([this] { files_->after_timing(); });

    *target_.stirred = has_company;
    readings.set(reading::distinct, distinct);
    if ((phase.open_flags & O_DIRECT) != 0) {
        readings.set(reading::buffered, buffered_by_read(readings.known<Bytes>(reading::resident)));
    }
    if (phase.verify) readings.set(reading::verified, true);
    background.add_to(readings);
    Measurement whole = with_outcome(window.whole(measure::read, readings), transfer.outcome());
    whole.traffic = {.bytes = whole.readings.get<Bytes>(reading::bytes),
                     .written_to_prepare = background.written()};
    if (!target_.in_memory && phase.cache != Cache::warm) whole.traffic.phase = Phase::read;
    return {std::move(whole)};
}

Fields FileSet::inspect() const {
    const FileSetLayout layout = look_at(files_->files());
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
                       exact_size(pattern.file_size), listed(how, "and"), files_->keep());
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
                 sum_over(files_->files(), target_.in_memory ? resident_bytes : evict));
}

std::optional<Bytes> FileSet::warm_up() {
    const Pattern& written = phase_.pattern;
    if (const auto resident = sum_over(files_->files(), resident_bytes);
        resident == written.file_size * written.files && !files_->is_shared()) {
        return resident;
    }
    const FileSlice slice = files_->slice();
    const Bytes block = slice.gap > Bytes{0} ? slice.block : written.file_size;
    const Pattern whole{
        .files = written.files, .file_size = written.file_size, .block = block, .call = 1_MiB};
    Transfer({.files = files_->files(), .pattern = whole, .slice = slice}).run();
    files_->reopen_for_reading(0);
    return sum_over(files_->files(), resident_bytes);
}

Bytes FileSet::buffered_by_write(Bytes moved, Seed seed) const {
    if (target_.buffers_direct_writes) return moved;
    return std::max(sum_over(files_->files(), resident_bytes).value_or(Bytes{0}),
                    buffered_into_holes(files_->files(), phase_.pattern, seed));
}

Value FileSet::buffered_by_read(const std::optional<Bytes>& resident_before) const {
    const std::optional<Bytes> resident = sum_over(files_->files(), resident_bytes);
    if (!resident || !resident_before) return {};
    return *resident - std::min(*resident, *resident_before);
}

Value FileSet::wait_until_quiet() {
    const Wait wait = std::exchange(*target_.stirred, false) ? after_write : after_read;
    return value_or_null(target_.monitor.wait_until_quiet(wait.window, wait.patience));
}

}  // namespace fsshare::files
