#include "sustained.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "traffic_meter.hpp"

namespace fsshare::streams {
namespace {

constexpr Bytes scattered_write = 64_KiB;
constexpr std::uint64_t scattered_writes_to_a_flush = 32;
constexpr Bytes passage_of_a_reader = 8_MiB;

/// Each writer fills a file, and then overwrites it from the start. The others work anywhere in what is
/// written.
class SustainedWork final : public Fixture {
public:
    SustainedWork(const Ground& ground, const Workload& workload, Seconds duration)
        : ground_(ground),
          load_(workload),
          // A fixed number of intervals keeps the result and the memory from growing.
          interval_(std::max(duration / 200, Seconds(0.25))),
          free_at_first_(room_in(ground.place.directory()).bytes),
          scratch_(ground.place.directory(), choose_naming(ground.place.directory()), load_.streams, {}),
          filled_(load_.streams) {
        const Bytes each = std::min(ground.room / load_.streams, file_size_limit());
        block_ = std::min(load_.block, each);
        file_size_ = each - each % block_;
    }

    std::vector<Measurement> build(bool /*timed*/, Seed seed) override {
        seed_ = seed;
        ground_.place.sync();
        const Bytes call = std::min(load_.call, block_);
        company_.emplace(
            std::vector<CompanyJob>{
                {.direction = Direction::write,
                 .pattern = {.file_size = block_, .block = block_, .call = call, .flush_each_block = true},
                 .rate = load_.rate,
                 .threads = load_.streams,
                 .source = [this](std::size_t thread,
                                  Passage& passage) { return next_block(thread, passage); }},
                {.direction = Direction::write,
                 .pattern = {.file_size = scattered_write, .block = scattered_write, .call = scattered_write},
                 .rate = load_.background_rate,
                 .threads = load_.scattered_writers,
                 .source = [this](std::size_t /*thread*/,
                                  Passage& passage) { return next_to_overwrite(passage); }},
                {.pattern = {.file_size = call, .block = call, .call = call},
                 .rate = load_.background_rate,
                 .threads = load_.background_readers,
                 .source = [this](std::size_t /*thread*/,
                                  Passage& passage) { return next_to_read(passage); }}},
            seed);
        return {};
    }

    std::vector<Measurement> act(const Workload& /*workload*/, Seed /*seed*/) override {
        if (!company_) return {};
        if (!meter_) {
            meter_.emplace(ground_.place);
            watch_ = {};
            company_->start();
        }
        const CompanyTally now = wait_for_an_interval(*company_);
        const Seconds time = std::exchange(watch_, {}).elapsed();
        const CompanyTally before = std::exchange(tally_, now);
        Bytes read = now.read - before.read;
        const Bytes written = (now.moved - now.read) - (before.moved - before.read);
        // Since the start, as data reaches the disk in other intervals than its calls.
        CompanyTally all = now;
        all.flushes += overwritten_ / scattered_writes_to_a_flush;
        Fields readings;
        meter_->add_to(readings, all);
        readings.set(fsshare::reading::unplanned_written, now.written - before.written);
        // While little is written, two readers may meet on the same data. FUSE counts nothing as delivered.
        if (const Bytes delivered = readings.known<Bytes>(reading::storage).value_or(Bytes{0});
            delivered > Bytes{0}) {
            read = std::min(read, delivered - std::exchange(delivered_, delivered));
            readings.set(reading::consumed, delivered);
        }
        readings.set(fsshare::reading::read_rate, read.real() / time.count());
        readings.set(fsshare::reading::write_rate, written.real() / time.count());
        readings.set(fsshare::reading::bytes, read + written);
        // Until there is enough to read, the writers have the disk nearly to themselves.
        elapsed_ += time;
        if (block_ * blocks_counted_ < passage_of_a_reader * 16 && elapsed_ < interval_ * 20)
            readings.set(fsshare::reading::is_early, true);
        // Snapshots, or other programs, can take space that overwriting would not.
        if (free_at_first_ && room_in(ground_.place.directory()).bytes < *free_at_first_ / 5)
            readings.set(fsshare::reading::is_last, true);
        return {{.measure = the_measure, .time = time, .readings = std::move(readings)}};
    }

    [[nodiscard]] Fields inspect() const override { return {}; }
    std::string keep() override {
        company_.reset();
        return "the writers' files, in " + scratch_.keep();
    }

private:
    /// Writing counts when it is flushed. So an interval holds several flushes, and ends with one.
    CompanyTally wait_for_an_interval(Company& company) {
        constexpr std::uint64_t fewest_flushes = 4;
        constexpr double longest_intervals = 8;
        for (std::uint64_t earlier = blocks_done_;; pause_for(Seconds(0.002))) {
            company.check();
            const std::uint64_t done = blocks_done_;
            const bool ends_with_a_flush =
                std::exchange(earlier, done) != done && done - blocks_counted_ >= fewest_flushes;
            if (watch_.elapsed() < interval_ ||
                (!ends_with_a_flush && watch_.elapsed() < interval_ * longest_intervals))
                continue;
            blocks_counted_ = done;
            CompanyTally tally = company.tally();
            // Calls into the page cache do not count before their flush.
            tally.moved = scattered_write * flushed_overwrites_ + tally.read + block_ * done;
            return tally;
        }
    }

    [[nodiscard]] File open_again(std::size_t index, int flags) const {
        File file = File::open(scratch_.files()[index].descriptor_path(), flags);
        file.call_it(scratch_.files()[index].name());
        return file;
    }

    bool next_block(std::size_t writer, Passage& passage) {
        if (passage.size == Bytes{0}) {
            passage = {.file = open_again(writer, O_WRONLY), .start = {}, .size = block_};
            return true;
        }
        passage.file.advise(POSIX_FADV_DONTNEED, passage.start, passage.size);
        filled_[writer] = std::max(filled_[writer].load(), (passage.start + block_).count);
        ++blocks_done_;
        passage.start = (passage.start + block_) % file_size_;
        return true;
    }

    /// It has no size while too little is written.
    Passage anywhere(Bytes size, int flags) {
        const Seed seed = seed_ / choices_++;
        const std::size_t index = (seed / 0).below(load_.streams);
        size = std::min(size, file_size_);
        const std::uint64_t places = filled_[index] / size.count;
        if (places == 0) return {};
        return {.file = open_again(index, flags), .start = size * (seed / 1).below(places), .size = size};
    }

    bool next_to_overwrite(Passage& passage) {
        if (passage.size > Bytes{0} && ++overwritten_ % scattered_writes_to_a_flush == 0) {
            for (const File& file : scratch_.files()) file.sync_data();
            flushed_overwrites_ += scattered_writes_to_a_flush;
        }
        passage = anywhere(scattered_write, O_WRONLY);
        return true;
    }

    bool next_to_read(Passage& passage) {
        if (passage.size > Bytes{0})
            passage.file.advise(POSIX_FADV_DONTNEED, passage.start, passage.size * 3);
        passage = anywhere(passage_of_a_reader, O_RDONLY);
        if (passage.size > Bytes{0}) passage.file.advise(POSIX_FADV_DONTNEED, passage.start, passage.size);
        return true;
    }

    Ground ground_;
    Load load_;
    Seconds interval_;
    std::optional<Bytes> free_at_first_;
    ScratchFiles scratch_;
    Bytes block_;
    Bytes file_size_;
    Seed seed_{0};
    /// By writer: how much of its file has been written.
    std::vector<std::atomic<std::uint64_t>> filled_;
    std::atomic<std::uint64_t> blocks_done_{0};
    std::atomic<std::uint64_t> overwritten_{0};
    std::atomic<std::uint64_t> flushed_overwrites_{0};
    std::atomic<std::uint64_t> choices_{0};
    // At the end of the last interval.
    Stopwatch watch_;
    CompanyTally tally_;
    Seconds elapsed_{};
    Bytes delivered_;
    std::uint64_t blocks_counted_ = 0;
    std::optional<TrafficMeter> meter_;
    /// Last, so that its threads end first.
    std::optional<Company> company_;
};

}  // namespace

std::unique_ptr<Fixture> make_sustained_work(const Ground& ground, const Workload& workload,
                                             Seconds duration) {
    return std::make_unique<SustainedWork>(ground, workload, duration);
}

}  // namespace fsshare::streams
