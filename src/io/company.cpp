#include "fsshare/io/company.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <deque>
#include <latch>
#include <numeric>
#include <thread>

#include "fsshare/base/error.hpp"
#include "fsshare/os/sysfs.hpp"
#include "stream.hpp"

namespace fsshare {

/// One thread of a company: a paced stream that goes on at its end.
class Companion {
public:
    /// It is the thread `index` of `plan`, and `number` of all.
    Companion(const CompanyJob& plan, std::size_t index, std::size_t number, const TestData& data,
              Conductor& conductor, double phase)
        : source_(plan.source),
          index_(index),
          job_{.files = source_ ? std::span<const File>(&passage_.file, 1) : plan.files.subspan(index, 1),
               .direction = plan.direction,
               .pattern = plan.pattern,
               .method = plan.method,
               .data = plan.direction == Direction::write ? &data : nullptr,
               .slice = {.first_file = static_cast<std::uint32_t>(number)}},
          conductor_(conductor),
          pacer_(conductor, plan.pattern, plan.rate ? plan.rate->real() : HUGE_VAL, phase) {}

    void work(std::latch& ready) {
        accounts_ = fmt::format("/proc/self/task/{}/io", ::gettid());
        std::unique_ptr<Engine> engine;
        attempt([&] { engine = make_engine(stream_); });
        ready.count_down();
        attempt([&] {
            if (source_ && (!conductor_.wait_until({}) || !take_passage())) return;
            while (!conductor_.is_stopped()) {
                engine->run();
                if (conductor_.is_stopped() || (source_ && !take_passage())) return;
                if (!source_) begin_again();
            }
        });
    }

    [[nodiscard]] Seconds period() const { return pacer_.period(); }

    void add_latencies(LatencyHistogram& latencies) const {
        TransferOutcome unused;
        stream_.report(unused, latencies);
    }

    void add_to(CompanyTally& tally, Seconds elapsed) const {
        tally.moved += Bytes{pacer_.settled};
        tally.due += pacer_.due_by(elapsed);
        tally.finished += is_finished_ ? 1U : 0U;
        const Seconds wait = is_finished_ ? Seconds{} : pacer_.wait_at(elapsed);
        tally.longest_wait = std::max(tally.longest_wait, wait);
        tally.longest_lag = std::max(tally.longest_lag, wait - pacer_.period());
        if (!stream_.writes()) {
            tally.read += Bytes{pacer_.settled};
            return;
        }
        tally.written += Bytes{pacer_.issued};
        tally.flushes += pacer_.flushes + (flushes_each_write_ ? pacer_.calls.load() : 0);
    }

    [[nodiscard]] Bytes from_storage() const {
        return {read_named_number(accounts_, "read_bytes").value_or(0)};
    }

private:
    template <typename Step>
    void attempt(const Step& step) {
        try {
            step();
        } catch (const SystemError& error) {
            const char* const who =
                stream_.writes() ? "a background writer failed" : "a background reader failed";
            conductor_.fail(source_ ? std::current_exception()
                                    : std::make_exception_ptr(SystemError(error.number(), who)));
        } catch (...) {
            conductor_.fail(std::current_exception());
        }
    }

    bool take_passage() {
        do {
            is_finished_ = !source_(index_, passage_);
        } while (!is_finished_ && passage_.size == Bytes{0} &&
                 conductor_.wait_until(conductor_.elapsed() + Seconds(0.01)));
        job_.pattern.file_size = passage_.size;
        job_.slice.start = passage_.start;
        job_.slice.first_file += other_data;
        if (passage_.size > Bytes{0}) stream_.rewind();
        return !is_finished_;
    }

    void begin_again() {
        const File& file = job_.files.front();
        stream_.rewind();
        if (!stream_.writes()) {
            file.advise(POSIX_FADV_DONTNEED);
            return;
        }
        // Emptied at once, buffered data would never reach the disk.
        ++pacer_.flushes;
        file.sync_data();
        file.resize(Bytes{0});
        job_.slice.first_file += other_data;
    }

    /// Each pass writes other data.
    static constexpr std::uint32_t other_data = 1U << 12U;

    PassageSource source_;
    std::size_t index_;
    Passage passage_;
    std::atomic<bool> is_finished_{false};
    Job job_;
    Conductor& conductor_;
    Pacer pacer_;
    std::atomic<bool> never_abandoned_{false};
    Stream stream_{job_, std::nullopt, never_abandoned_, &pacer_};
    bool flushes_each_write_ = !source_ && (::fcntl(job_.files.front().descriptor(), F_GETFL) & O_DSYNC) != 0;
    std::string accounts_;
};

struct Company::State {
    State(Seed seed, std::size_t size) : data(seed), ready(static_cast<std::ptrdiff_t>(size)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { conductor.stop(); }

    template <typename Visit>
    void for_each(std::optional<std::size_t> only_job, const Visit& visit) const {
        for (std::size_t index = 0; index < companions.size(); ++index) {
            if (only_job.value_or(jobs[index]) == jobs[index]) visit(companions[index]);
        }
    }

    TestData data;
    std::latch ready;
    Conductor conductor;
    Seconds period{};
    std::deque<Companion> companions;
    /// That of each companion.
    std::vector<std::size_t> jobs;
    std::vector<std::jthread> threads;
};

Company::Company(const std::vector<CompanyJob>& jobs, Seed seed)
    : state_(std::make_unique<State>(
          seed / 0, std::transform_reduce(jobs.begin(), jobs.end(), std::size_t{0}, std::plus(),
                                          std::mem_fn(&CompanyJob::threads)))) {
    State& state = *state_;
    // The threads' blocks are spread evenly in time. A random shift keeps the mean rate of short trials true.
    const double shift = std::ldexp(static_cast<double>((seed / 1).bits()), -64);
    for (std::size_t number = 0; number < jobs.size(); ++number) {
        const CompanyJob& job = jobs[number];
        for (std::size_t index = 0; index < job.threads; ++index) {
            Companion& companion = state.companions.emplace_back(
                job, index, state.threads.size(), state.data, state.conductor,
                (static_cast<double>(index) + shift) / static_cast<double>(job.threads));
            state.jobs.push_back(number);
            state.threads.emplace_back([&state, &companion] { companion.work(state.ready); });
            state.period = std::max(state.period, companion.period());
        }
    }
    state.ready.wait();
}

Company::~Company() = default;

void Company::start() {
    state_->conductor.start();
}

CompanyTally Company::tally(std::optional<std::size_t> only_job) const {
    CompanyTally tally;
    const Seconds elapsed = state_->conductor.elapsed();
    state_->for_each(only_job, [&](const Companion& companion) { companion.add_to(tally, elapsed); });
    return tally;
}

Seconds Company::period() const {
    return state_->period;
}

void Company::check() {
    if (state_->conductor.is_stopped()) stop();
}

StoredLatencies Company::latencies(std::size_t job) const {
    LatencyHistogram latencies;
    state_->for_each(job, [&latencies](const Companion& companion) { companion.add_latencies(latencies); });
    return latencies.stored();
}

Bytes Company::from_storage() const {
    Bytes sum;
    for (const Companion& companion : state_->companions) sum += companion.from_storage();
    return sum;
}

void Company::stop() {
    state_->conductor.stop();
    state_->threads.clear();
    state_->conductor.rethrow_failure();
}

}  // namespace fsshare
