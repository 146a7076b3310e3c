#include "fsshare/io/transfer.hpp"

#include <deque>

#include "engine_threads.hpp"
#include "stream.hpp"

namespace fsshare {

std::unique_ptr<Engine> make_engine(Stream& stream) {
    return stream.job().method.engine == EngineKind::io_uring ? make_uring_engine(stream)
                                                              : make_sync_engine(stream);
}

struct Transfer::State {
    explicit State(const Job& given) : job(given) {}

    Job job;
    std::atomic<bool> abandoned{false};
    std::deque<Stream> streams;
    /// Either this thread's engine, or a threads.
    std::unique_ptr<Engine> engine;
    std::unique_ptr<EngineThreads> threads;
};

Transfer::Transfer(const Job& job) : state_(std::make_unique<State>(job)) {
    State& state = *state_;
    if (job.pattern.sharing != Sharing::parallel) {
        state.engine = make_engine(state.streams.emplace_back(state.job, std::nullopt, state.abandoned));
        return;
    }
    for (std::uint32_t file = 0; file < job.pattern.files; ++file) {
        state.streams.emplace_back(state.job, file, state.abandoned);
    }
    state.threads = std::make_unique<EngineThreads>(
        state.streams.size(), [&state](std::size_t index) { return make_engine(state.streams[index]); },
        state.abandoned);
}

Transfer::~Transfer() = default;

void Transfer::run() {
    if (state_->threads) {
        state_->threads->run();
    } else {
        state_->engine->run();
    }
}

TransferOutcome Transfer::outcome() const {
    TransferOutcome outcome;
    LatencyHistogram latencies;
    for (std::size_t index = 0; index < state_->streams.size(); ++index) {
        state_->streams[index].report(outcome, latencies);
        if (state_->threads) outcome.stream_seconds.push_back(state_->threads->times()[index].count());
    }
    outcome.asked_depth = state_->job.method.depth;
    outcome.depth /= static_cast<double>(state_->streams.size());
    outcome.latencies = latencies.stored();
    return outcome;
}

Bytes buffer_memory(const Pattern& pattern, const Method& method) {
    return buffer_stride(pattern) * method.depth * (pattern.sharing == Sharing::parallel ? pattern.files : 1);
}

}  // namespace fsshare
