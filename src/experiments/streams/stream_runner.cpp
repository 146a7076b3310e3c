#include "stream_runner.hpp"

#include <algorithm>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "traffic_meter.hpp"
#include "windows.hpp"

namespace fsshare::streams {
namespace {

namespace common = fsshare::reading;

Bytes bytes_in(double seconds, double speed) {
    return {static_cast<std::uint64_t>(std::min(seconds * speed, 0x1p62))};
}

/// A block is what is due at a time, so it must not last longer than a second.
Pattern stream_pattern(Bytes file_size, Bytes block, Bytes call, std::optional<Bytes> rate, bool flushes) {
    if (rate) block = std::min(block, *rate);
    call = std::min(call, block);
    block = block - block % call;
    return {.file_size = std::max(block, file_size - file_size % block),
            .block = block,
            .call = call,
            .flush_each_block = flushes};
}

/// Runs the trials of one work in one place, at any count.
class StreamRunner final : public Fixture {
public:
    StreamRunner(const Ground& ground, const Workload& workload, Store* own_files)
        : ground_(ground), load_(workload), store_(own_files) {}

    std::vector<Measurement> build(bool /*timed*/, Seed seed) override {
        if (store_ != nullptr) return {};
        naming_ = choose_naming(ground_.place.directory());
        Bytes written = gauge_writing(seed);
        // Several heads, or a deep queue, read a few times as fast as one stream writes.
        constexpr double seconds_of_writing = 4.5;
        Bytes for_a_trial = bytes_in(seconds_of_writing * (load_.rate ? 2 : 1), speed_);
        if (load_.work == work::write && load_.background_rate)
            for_a_trial = std::min(for_a_trial, data_for_rates(load_, ground_.stall) * 2);
        if (load_.work == work::read_small) for_a_trial = for_a_trial / 2;
        const StoreTerms terms{.place = ground_.place,
                               .experiment = ground_.experiment,
                               .for_a_trial = for_a_trial,
                               .room = ground_.room / 2,
                               .seed = seed};
        if (load_.has_readers()) test_files_ = make_large_files(terms);
        if (load_.work == work::read_small) test_files_ = make_small_files(terms);
        store_ = test_files_.get();
        if (store_ != nullptr) written += store_->written();
        return {
            {.measure = the_measure, .readings = {{.name = common::unplanned_written, .value = written}}}};
    }

    std::vector<Measurement> act(const Workload& workload, Seed seed) override {
        const Load load(workload);
        Trial trial(*this, load, seed);
        Measurement measurement = load.work == work::write && !load.rate
                                      ? trial.write_a_fixed_amount()
                                      : trial.watch(ground_.experiment.least_time);
        Fields& readings = measurement.readings;
        const double throughput = readings.number(common::bytes).value_or(0) / measurement.time.count();
        readings.set(reading::throughput, throughput);
        if (store_ != nullptr && store_->is_used_up()) readings.set(common::is_last, true);
        if (load.rate || load.files) return {measurement};
        if (load.writes()) speed_ = std::max(speed_, throughput);
        measurement.traffic = {.phase = load.writes() ? Phase::write : Phase::read,
                               .bytes = readings.get<Bytes>(common::bytes)};
        return {measurement};
    }

    [[nodiscard]] Fields inspect() const override { return {}; }
    std::string keep() override { return "nothing, as the streams' files say nothing afterwards"; }

private:
    /// The files and threads of one trial.
    class Trial {
    public:
        Trial(StreamRunner& runner, const Load& load, Seed seed)
            : runner_(runner),
              ground_(runner.ground_),
              load_(load),
              seed_(seed),
              written_(ground_.place.directory(), runner.naming_,
                       (load.writes() ? load.streams : 0) + load.background_writers, {}) {
            if (runner.store_ != nullptr) {
                const std::size_t readers = (load.writes() ? 0 : load.streams) + load.background_readers;
                const Bytes wanted = data_for_rates(load, ground_.stall);
                portions_ = runner.store_->take(wanted);
                // With test files there are two passages for each reader, so that a quick one does not end
                // the trial.
                const Bytes each = size_of(portions_) / (readers * (load.files ? 1 : 2));
                const bool wraps = !load.files && (load.rate || load.writes());
                supply_.emplace(portions_, std::max(1_MiB, each - each % 1_MiB), wraps);
            }
            // Commits the removal of the last trial's files.
            if (!load.files) ground_.place.sync();
            quiet_ = value_or_null(ground_.place.monitor().wait_until_quiet(Seconds(0.03), Seconds(3)));
        }

        Measurement watch(Seconds least_watch) {
            std::vector<CompanyJob> jobs = background();
            jobs.insert(jobs.begin(), load_.writes()
                                          ? writers(written_.files().first(load_.streams), load_.rate)
                                          : readers(load_.streams, load_.rate, load_.call));
            Company company(jobs, seed_);
            const TrafficMeter meter(ground_.place);
            const Bytes call = std::clamp(size_of(portions_) / std::max<std::size_t>(1, portions_.size()),
                                          sector, load_.call);
            const Window window = load_.rate ? watch_lag(company, ground_.stall, least_watch)
                                             : watch_throughput(company, load_.streams, call);
            company.stop();
            Measurement measurement = conclude(window, company.latencies(0), meter, company.tally());
            if (load_.work == work::read_small) {
                const std::span<const Portion> begun = portions_.first(supply_ ? supply_->begun() : 0);
                measurement.readings.set(reading::files_per_second,
                                         window.moved.real() / size_of(begun).real() *
                                             static_cast<double>(begun.size()) / window.time.count());
            }
            return measurement;
        }

        /// Buffered writes reach the disk when the kernel likes, so the time ends only when all are flushed.
        Measurement write_a_fixed_amount() {
            constexpr double seconds_of_writing = 1.2;
            const Bytes all =
                std::min({bytes_in(seconds_of_writing, runner_.speed_), 512_MiB, ground_.room / 4});
            // Files of a request or two hardly interleave, which would flatter high counts.
            constexpr double most_seconds = 5;
            const Bytes least =
                std::clamp(bytes_in(most_seconds, runner_.speed_) / load_.streams, 1_MiB, 4_MiB);
            const Bytes size =
                std::min(file_size_limit(),
                         std::max(round_up(all / load_.streams, load_.call),
                                  std::min(round_up(least, load_.call), ground_.room / 4 / load_.streams)));
            const TestData data(seed_);
            Transfer transfer({.files = written_.files().first(load_.streams),
                               .direction = Direction::write,
                               .pattern = {.files = static_cast<std::uint32_t>(load_.streams),
                                           .file_size = size,
                                           .block = size,
                                           .call = std::min(size, load_.call),
                                           .sharing = Sharing::parallel,
                                           .flush_each_block = true},
                               .data = &data});
            Company company(background(), seed_ / 1);
            const TrafficMeter meter(ground_.place);
            company.start();
            const Stopwatch watch;
            transfer.run();
            const Window window{.time = watch.elapsed(), .moved = size * load_.streams};
            company.stop();
            CompanyTally tally = company.tally();
            tally.written += window.moved;
            tally.flushes += load_.streams;
            return conclude(window, transfer.outcome().latencies, meter, tally);
        }

    private:
        CompanyJob readers(std::size_t count, std::optional<Bytes> rate, Bytes call) {
            return {.pattern = stream_pattern(call, call, call, rate, false),
                    .rate = rate,
                    .threads = count,
                    .source = [this](std::size_t /*thread*/, Passage& passage) {
                        return supply_ && supply_->next(passage);
                    }};
        }

        [[nodiscard]] CompanyJob writers(std::span<const File> files, std::optional<Bytes> rate) const {
            // A full file is overwritten, which costs less than appending, so those of a search with a rate
            // get all the room.
            const Bytes taken = runner_.test_files_ ? runner_.test_files_->written() : Bytes{0};
            const Bytes room = (ground_.room - std::min(taken, ground_.room / 2)) / (load_.rate ? 1 : 2);
            const Bytes size =
                std::min(file_size_limit(), room / std::max<std::size_t>(1, written_.files().size()));
            return {.files = files,
                    .direction = Direction::write,
                    .pattern = stream_pattern(size, std::min(size, load_.block), load_.call, rate, true),
                    .rate = rate};
        }

        std::vector<CompanyJob> background() {
            return {readers(load_.background_readers, load_.background_rate,
                            load_.background_rate ? load_.block : load_.call),
                    writers(written_.files().last(load_.background_writers), load_.background_rate)};
        }

        Measurement conclude(const Window& window, StoredLatencies latencies, const TrafficMeter& meter,
                             const CompanyTally& tally) {
            const Seconds stall = load_.rate ? window.longest_lag : Seconds(latencies.longest);
            Fields readings{{.name = common::bytes, .value = window.moved},
                            {.name = common::longest_stall, .value = stall.count()},
                            {.name = common::quiet, .value = quiet_}};
            if (load_.rate) {
                readings.set(common::longest_wait, window.longest_wait.count());
                readings.set(common::watched, window.time.count());
            }
            meter.add_to(readings, tally);
            if (supply_) runner_.store_->note_reading(tally.read, supply_->begun());
            return {.measure = the_measure,
                    .time = window.time,
                    .readings = std::move(readings),
                    .latencies = std::move(latencies)};
        }

        StreamRunner& runner_;
        const Ground& ground_;
        const Load& load_;
        Seed seed_;
        ScratchFiles written_;
        std::span<const Portion> portions_;
        std::optional<Supply> supply_;
        Value quiet_;
    };

    /// Finds how fast one stream writes, and returns what that wrote.
    Bytes gauge_writing(Seed seed) {
        constexpr Seconds long_enough{0.2};
        const TestData data(seed / 0);
        Bytes written;
        for (Bytes size = 2_MiB;; size = size * 4) {
            const ScratchFiles scratch(ground_.place.directory(), naming_, 1, {});
            const Stopwatch watch;
            Transfer({.files = scratch.files(),
                      .direction = Direction::write,
                      .pattern = {.file_size = size, .block = size, .call = 1_MiB, .flush_each_block = true},
                      .data = &data})
                .run();
            speed_ = size.real() / watch.elapsed().count();
            written += size;
            if (watch.elapsed() > long_enough ||
                size * 4 > std::min({128_MiB, ground_.room / 4, file_size_limit()}))
                return written;
        }
    }

    Ground ground_;
    Load load_;
    Naming naming_ = Naming::unnamed;
    /// The quickest writing so far, in bytes a second.
    double speed_ = 0;
    std::unique_ptr<Store> test_files_;
    Store* store_;
};

}  // namespace

Bytes data_for_rates(const Load& load, Seconds stall) {
    if (!load.rate) return {};
    const Bytes each_second = (load.writes() ? Bytes{0} : *load.rate * load.streams) +
                              load.background_rate.value_or(Bytes{0}) * load.background_readers;
    return bytes_in(std::max(stall.count(), 1.0) * (usual_watch + 1), each_second.real());
}

std::unique_ptr<Fixture> make_stream_runner(const Ground& ground, const Workload& workload,
                                            Store* own_files) {
    return std::make_unique<StreamRunner>(ground, workload, own_files);
}

}  // namespace fsshare::streams
