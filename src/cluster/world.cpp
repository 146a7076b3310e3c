#include "fsshare/cluster/world.hpp"

#include <mpi.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <climits>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/signals.hpp"
#include "launcher.hpp"
#include "watchdog.hpp"

namespace fsshare::cluster {
namespace {

constexpr int turn_tag = 1;
constexpr int sign_of_life_tag = 2;
constexpr int first_alarm_tag = 3;

constexpr std::size_t host_name_size = HOST_NAME_MAX + 1;
constexpr Seconds patience_after_an_alarm{10};

/// MPI's own waits spin. A keen one here is late by at most 0.5% of its length, or by the shortest sleep.
Seconds pause_after(Seconds waited, Pace pace) {
    constexpr Seconds shortest{20e-6};
    return pace == Pace::keen ? std::clamp(waited / 200, shortest, Seconds(0.002))
                              : std::clamp(waited / 10, shortest, Seconds(0.01));
}

int as_int(std::size_t number) {
    return static_cast<int>(number);
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows no end of a request but MPI_Wait
struct World::State {
    /// `begin` starts an operation, which is then waited for.
    void complete(Pace pace, const std::function<void(MPI_Request*)>& begin) {
        std::unique_lock lock(mutex);
        MPI_Request request = MPI_REQUEST_NULL;
        if (!is_broken) begin(&request);
        for (const Stopwatch watch; !is_broken;) {
            int done = 0;
            // The first test may only take in a message that the second can then match.
            for (int test = 0; test < 2 && done == 0; ++test) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
            if (done != 0) return;
            has_waited = true;
            is_broken = signal_asked_to_stop() || (alarm && alarm->elapsed() > patience_after_an_alarm &&
                                                   watch.elapsed() > patience_after_an_alarm);
            lock.unlock();
            std::this_thread::sleep_for(pause_after(watch.elapsed(), pace));
            lock.lock();
        }
        if (signal_asked_to_stop()) throw Stopped();
        if (hang) throw std::runtime_error(hang->text);
        throw std::runtime_error((alarm_text.empty() ? "a client has failed" : alarm_text) +
                                 ", and another does not answer");
    }

    /// Each failure has a tag of its own for its alarm, so that a late message cannot stop later work.
    [[nodiscard]] int alarm_tag() const { return first_alarm_tag + as_int(old_alarm_texts.size()); }

    void forget_alarm() {
        const std::scoped_lock lock(mutex);
        alarm.reset();
        old_alarm_texts.push_back(std::exchange(alarm_text, {}));
    }

    void send_alarm(std::size_t to) const {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Isend(alarm_text.data(), as_int(alarm_text.size()), MPI_CHAR, as_int(to), alarm_tag(),
                  MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    }

    /// An alarm goes to rank 0 and from there to all, so that many failures make few messages. Needs the
    /// mutex.
    void hear_alarm(std::string text) {
        if (is_working) ask_to_stop();
        if (alarm) return;
        alarm.emplace();
        alarm_text = std::move(text);
        alarm_text.reserve(longest_alarm);  // so that moving it leaves its bytes where they are
        if (rank != 0) return;
        for (std::size_t other = 1; other < hosts.size(); ++other) send_alarm(other);
        ++alarms_sent.at(to_all);
    }

    /// Collective. An alarm may come after the step that it was to stop, and MPI must not end with one
    /// unread.
    void receive_late_alarms() {
        decltype(alarms_sent) sent{};
        complete(Pace::relaxed, [&](MPI_Request* request) {
            MPI_Iallreduce(alarms_sent.data(), sent.data(), as_int(sent.size()), MPI_INT, MPI_SUM,
                           MPI_COMM_WORLD, request);
        });
        std::array<char, longest_alarm> text{};
        const int expected = sent.at(rank == 0 ? to_rank_0 : to_all) + (rank == 1 ? sent.at(to_rank_1) : 0);
        for (; alarms_received < expected; ++alarms_received) {
            complete(Pace::relaxed, [&text](MPI_Request* request) {
                MPI_Irecv(text.data(), longest_alarm, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                          request);
            });
        }
    }

    /// Needs the mutex.
    void exchange_signs_of_life() {
        const bool waits = std::exchange(has_waited, false);
        if (const std::optional<std::size_t> to = watchdog->note_tick(has_made_progress() || waits)) {
            MPI_Request request = MPI_REQUEST_NULL;
            MPI_Isend(nullptr, 0, MPI_CHAR, as_int(*to), sign_of_life_tag, MPI_COMM_WORLD, &request);
            MPI_Request_free(&request);
            ++alarms_sent.at(*to == 0 ? to_rank_0 : to_rank_1);
        }
        for (int misses = 0; misses < 2;) {
            int arrived = 0;
            MPI_Status status{};
            MPI_Iprobe(MPI_ANY_SOURCE, sign_of_life_tag, MPI_COMM_WORLD, &arrived, &status);
            misses += 1 - arrived;
            if (arrived == 0) continue;
            MPI_Recv(nullptr, 0, MPI_CHAR, status.MPI_SOURCE, sign_of_life_tag, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            ++alarms_received;
            watchdog->hear_from(static_cast<std::size_t>(status.MPI_SOURCE));
        }
    }

    /// Breaks the world, so that this rank stores what it has and ends the job. If it hangs too, the job ends
    /// from here. Needs the mutex.
    void look_for_a_hang() {
        if (hang && hang->since.elapsed() > patience_after_an_alarm) {
            fmt::print(stderr, "fsshare: {}\n", hang->text);
            World::abort(1);
        }
        if (is_broken) return;
        exchange_signs_of_life();
        const std::optional<std::size_t> silent = watchdog->silent_rank();
        if (!silent) return;
        hang = {.text = fmt::format(
                    "rank {} on {} has made no progress for {}, so it is stopped or its mount hangs. "
                    "If it is only slow, raise client_timeout",
                    *silent, hosts.at(*silent), format_duration(watchdog->timeout.value_or(Seconds{})))};
        is_broken = true;
        if (is_working) ask_to_stop();
    }

    /// A working rank makes no calls of MPI, so this thread looks for it.
    void listen(const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        while (!never.wait_for(lock, stop, Watchdog::tick, [&stop] { return stop.stop_requested(); })) {
            look_for_a_hang();
            int arrived = 0;
            for (int probe = 0; probe < 2 && arrived == 0 && !is_broken; ++probe)
                MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag(), MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
            if (arrived == 0) continue;
            std::array<char, longest_alarm + 1> text{};
            MPI_Recv(text.data(), longest_alarm, MPI_CHAR, MPI_ANY_SOURCE, alarm_tag(), MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            ++alarms_received;
            hear_alarm(text.data());
        }
    }

    std::vector<double> reduce(std::span<const double> values, MPI_Op operation) {
        std::vector<double> result(values.size());
        complete(Pace::relaxed, [&](MPI_Request* request) {
            MPI_Ireduce(values.data(), result.data(), as_int(values.size()), MPI_DOUBLE, operation, 0,
                        MPI_COMM_WORLD, request);
        });
        return result;
    }

    int lowest(int own) {
        int result = 0;
        complete(Pace::relaxed, [&](MPI_Request* request) {
            MPI_Iallreduce(&own, &result, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, request);
        });
        return result;
    }

    static constexpr int longest_alarm = 1000;
    static constexpr std::size_t to_rank_0 = 0;
    static constexpr std::size_t to_all = 1;
    static constexpr std::size_t to_rank_1 = 2;

    struct Hang {
        std::string text;
        Stopwatch since = {};
    };

    std::size_t rank = 0;
    std::vector<std::string> hosts;
    /// Held for every call of MPI, and for the members below.
    std::mutex mutex;
    bool is_broken = false;
    bool is_working = false;
    std::optional<Stopwatch> alarm;
    std::string alarm_text;
    /// MPI may still be sending them.
    std::vector<std::string> old_alarm_texts;
    std::unique_ptr<Watchdog> watchdog;
    bool has_waited = false;
    std::optional<Hang> hang;
    /// These count the signs of life too.
    std::array<int, 3> alarms_sent{};
    int alarms_received = 0;
    std::jthread listener;
};

World::World() : state_(std::make_unique<State>()) {
    const std::optional<std::string> launch = launched_as_several();
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    if (threading < MPI_THREAD_SERIALIZED)
        throw std::runtime_error("this MPI library does not support MPI_THREAD_SERIALIZED");
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (launch && size == 1) refuse_launcher(*launch);
    state_->rank = static_cast<std::size_t>(rank);
    state_->watchdog = std::make_unique<Watchdog>(state_->rank, static_cast<std::size_t>(size));

    std::array<char, host_name_size> own{};
    ::gethostname(own.data(), own.size() - 1);
    std::vector<decltype(own)> names(static_cast<std::size_t>(size));
    state_->complete(Pace::relaxed, [&](MPI_Request* request) {
        MPI_Iallgather(own.data(), host_name_size, MPI_CHAR, names.data(), host_name_size, MPI_CHAR,
                       MPI_COMM_WORLD, request);
    });
    for (const auto& name : names) state_->hosts.emplace_back(name.data());
    state_->listener = std::jthread([this](const std::stop_token& stop) { state_->listen(stop); });
}

World::~World() {
    state_->listener = {};
    try {
        state_->receive_late_alarms();
    } catch (const std::exception&) {
        return;  // the world is broken, and the launcher ends the others
    }
    MPI_Finalize();
}

std::size_t World::rank() const {
    return state_->rank;
}

const std::vector<std::string>& World::hosts() const {
    return state_->hosts;
}

bool World::is_broken() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->is_broken;
}

void World::set_timeout(std::optional<Seconds> timeout) {
    const std::scoped_lock lock(state_->mutex);
    state_->watchdog->timeout = timeout;
}

std::string World::blame(const Failure& failure) const {
    return "rank " + std::to_string(failure.rank) + " on " + hosts().at(failure.rank) + ": " +
           failure.message;
}

std::string World::broadcast(std::string text, std::size_t from) {
    int size = as_int(text.size());
    state_->complete(Pace::relaxed, [&](MPI_Request* request) {
        MPI_Ibcast(&size, 1, MPI_INT, as_int(from), MPI_COMM_WORLD, request);
    });
    text.resize(static_cast<std::size_t>(size));
    state_->complete(Pace::relaxed, [&](MPI_Request* request) {
        MPI_Ibcast(text.data(), size, MPI_CHAR, as_int(from), MPI_COMM_WORLD, request);
    });
    return text;
}

void World::barrier(Pace pace) {
    state_->complete(pace, [](MPI_Request* request) { MPI_Ibarrier(MPI_COMM_WORLD, request); });
}

void World::release() {
    char signal = 0;
    state_->complete(Pace::keen, [&signal](MPI_Request* request) {
        MPI_Ibcast(&signal, 1, MPI_CHAR, 0, MPI_COMM_WORLD, request);
    });
}

bool World::all_agree(bool agrees) {
    return state_->lowest(agrees ? 1 : 0) == 1;
}

std::optional<Failure> World::first_failure(const std::optional<std::string>& own) {
    const auto first = static_cast<std::size_t>(state_->lowest(as_int(own ? rank() : size())));
    if (first == size()) return std::nullopt;
    state_->forget_alarm();
    return Failure{.rank = first, .message = broadcast(own.value_or(""), first)};
}

std::vector<double> World::sums(std::span<const double> values) {
    return state_->reduce(values, MPI_SUM);
}

std::vector<double> World::maxima(std::span<const double> values) {
    return state_->reduce(values, MPI_MAX);
}

std::vector<double> World::gather(double value) {
    std::vector<double> all(rank() == 0 ? size() : 0);
    state_->complete(Pace::relaxed, [&](MPI_Request* request) {
        MPI_Igather(&value, 1, MPI_DOUBLE, all.data(), 1, MPI_DOUBLE, 0, MPI_COMM_WORLD, request);
    });
    return all;
}

void World::wait_for_turn() {
    if (rank() == 0) return;
    state_->complete(Pace::relaxed, [this](MPI_Request* request) {
        MPI_Irecv(nullptr, 0, MPI_CHAR, as_int(rank() - 1), turn_tag, MPI_COMM_WORLD, request);
    });
}

void World::pass_turn() {
    if (rank() + 1 == size()) return;
    state_->complete(Pace::relaxed, [this](MPI_Request* request) {
        MPI_Isend(nullptr, 0, MPI_CHAR, as_int(rank() + 1), turn_tag, MPI_COMM_WORLD, request);
    });
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

void World::raise_alarm(const std::string& cause) {
    const std::scoped_lock lock(state_->mutex);
    if (state_->alarm || state_->is_broken) return;
    state_->hear_alarm(cause.substr(0, State::longest_alarm));
    if (rank() == 0) return;
    state_->send_alarm(0);
    ++state_->alarms_sent.at(State::to_rank_0);
}

void World::interruptible(const std::function<void()>& work) {
    const auto set_working = [this](bool is_working) {
        const std::scoped_lock lock(state_->mutex);
        state_->is_working = is_working;
        if (is_working && state_->alarm) ask_to_stop();
        if (!is_working) withdraw_request_to_stop();
    };
    set_working(true);
    try {
        stop_if_asked();
        work();
    } catch (...) {
        set_working(false);
        throw;
    }
    set_working(false);
}

void World::abort(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
}

}  // namespace fsshare::cluster
