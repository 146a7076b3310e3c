#include "fsshare/io/company.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <deque>
#include <latch>
#include <thread>

#include "fsshare/base/error.hpp"
#include "fsshare/os/sysfs.hpp"
#include "stream.hpp"

namespace fsshare {

/// One thread of a company: a paced stream that begins again at its end.
class Companion {
public:
    Companion(const Job& job, Conductor& conductor, double rate, double phase)
        : job_(job), conductor_(conductor), pacer_(conductor, job.pattern, rate, phase) {}

    void work(std::latch& ready) {
        accounts_ = fmt::format("/proc/self/task/{}/io", ::gettid());
        std::unique_ptr<Engine> engine;
        attempt([&] { engine = make_engine(stream_); });
        ready.count_down();
        attempt([&] {
            while (!conductor_.is_stopped()) {
                engine->run();
                if (!conductor_.is_stopped()) begin_again();
            }
        });
    }

    void add_to(CompanyTally& tally, Seconds elapsed) const {
        tally.moved += Bytes{pacer_.settled};
        tally.due += pacer_.due_by(elapsed);
        if (!stream_.writes()) return;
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
            conductor_.fail(std::make_exception_ptr(
                SystemError(error.number(),
                            stream_.writes() ? "a background writer failed" : "a background reader failed")));
        } catch (...) {
            conductor_.fail(std::current_exception());
        }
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
        // Each pass writes other data.
        job_.slice.first_file += 1U << 12U;
    }

    Job job_;
    Conductor& conductor_;
    Pacer pacer_;
    std::atomic<bool> never_abandoned_{false};
    Stream stream_{job_, std::nullopt, never_abandoned_, &pacer_};
    bool flushes_each_write_ = (::fcntl(job_.files.front().descriptor(), F_GETFL) & O_DSYNC) != 0;
    std::string accounts_;
};

struct Company::State {
    State(Seed seed, std::size_t size) : data(seed), ready(static_cast<std::ptrdiff_t>(size)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { conductor.stop(); }

    TestData data;
    std::latch ready;
    Conductor conductor;
    std::deque<Companion> companions;
    std::vector<std::jthread> threads;
};

Company::Company(const CompanyJob& writers, const CompanyJob& readers, std::optional<Bytes> rate, Seed seed)
    : state_(std::make_unique<State>(seed / 0, writers.files.size() + readers.files.size())) {
    State& state = *state_;
    // The threads' blocks are spread evenly in time. A random shift keeps the mean rate of short trials true.
    const double shift = std::ldexp(static_cast<double>((seed / 1).bits()), -64);
    for (const CompanyJob* job : {&writers, &readers}) {
        double place = shift;
        for (const File& file : job->files) {
            const Job own{.files = {&file, 1},
                          .direction = job == &writers ? Direction::write : Direction::read,
                          .pattern = job->pattern,
                          .method = job->method,
                          .data = job == &writers ? &state.data : nullptr,
                          .slice = {.first_file = static_cast<std::uint32_t>(state.threads.size())}};
            Companion& companion =
                state.companions.emplace_back(own, state.conductor, rate ? rate->real() : HUGE_VAL,
                                              place / static_cast<double>(job->files.size()));
            state.threads.emplace_back([&state, &companion] { companion.work(state.ready); });
            place += 1;
        }
    }
    state.ready.wait();
}

Company::~Company() = default;

void Company::start() {
    state_->conductor.start();
}

CompanyTally Company::tally() const {
    CompanyTally tally;
    const Seconds elapsed = state_->conductor.elapsed();
    for (const Companion& companion : state_->companions) companion.add_to(tally, elapsed);
    return tally;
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
