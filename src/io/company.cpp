#include "fsshare/io/company.hpp"

#include <cmath>
#include <deque>
#include <thread>

#include "companion.hpp"

namespace fsshare {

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
            Companion& companion = state.companions.emplace_back(
                file, job->pattern, job == &writers ? &state.data : nullptr, rate ? rate->real() : HUGE_VAL,
                place / static_cast<double>(job->files.size()));
            const auto number = static_cast<std::uint32_t>(state.threads.size());
            state.threads.emplace_back(
                [&state, &companion, number] { companion.work(state.conductor, number, state.ready); });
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
