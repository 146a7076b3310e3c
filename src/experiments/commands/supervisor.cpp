#include "supervisor.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <type_traits>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/os/process_tree.hpp"
#include "wait_meter.hpp"

namespace fsshare::commands {
namespace {

/// A shell that ends sooner has only started its work in the background.
constexpr Seconds time_of_a_launcher{0.02};

Moment now() {
    return std::chrono::steady_clock::now();
}

File ends_of_children() {
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGCHLD);
    File file(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), {});
    if (file.descriptor() < 0) throw SystemError(errno, "cannot wait for a command");
    return file;
}

class Supervisor {
public:
    Supervisor(const Order& order, int socket, Outcome& outcome)
        : order_(order), socket_(socket), outcome_(outcome) {
        adopt_orphans();
        // A prompt for a password then fails at once. A new session would do that too, but `nice` does not
        // act across sessions.
        if (const File terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC), {}); terminal.descriptor() >= 0)
            ::ioctl(terminal.descriptor(), TIOCNOTTY);
        if (order.limit != nullptr) order.limit->join();
        // NOLINTNEXTLINE(concurrency-mt-unsafe): this process has one thread
        for (const Field& variable : order.variables)
            ::setenv(variable.name.c_str(), to_text(variable.value).c_str(), 1);
        restore_open_file_limit();
    }
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor() { stop_all(); }

    void run() {
        Moment start;
        if (::send(socket_, "", 1, MSG_NOSIGNAL) != 1 ||
            ::recv(socket_, &start, sizeof start, 0) != sizeof start)
            return;
        std::this_thread::sleep_until(start);
        outcome_.began = std::chrono::system_clock::now().time_since_epoch();
        outcome_.start = now();
        launch();
        follow();
        outcome_.end = now();
        outcome_.running += outcome_.end - launched_;
        if (order_.is_company) measure_progress();
        stop_all();
        sum_up();
    }

private:
    void launch() {
        Texts words = order_.prefix;
        words.insert(words.end(), {"/bin/sh", "-c", "--", order_.command});
        sigset_t none;
        ::sigemptyset(&none);
        outcome_.shell.reset();
        launched_ = now();
        shell_ = ChildProcess({.command = std::move(words),
                               .output = output_.writing_end(),
                               .errors = errors_.writing_end(),
                               .blocked = none})
                     .release();
    }

    /// Until the command is over, has failed or must stop.
    void follow() {
        while (true) {
            const bool must_stop = wait_for_news();
            const bool any_left = reap_children([this](pid_t process, int status) {
                if (process != shell_) return;
                outcome_.shell = ProcessEnd::of(status);
                waits_for_background_ =
                    now() - launched_ < time_of_a_launcher || trimmed(order_.command).ends_with('&');
            });
            if (outcome_.shell && outcome_.shell->shell_status() != 0)
                outcome_.ending = Outcome::Ending::failed;
            if (outcome_.ending != Outcome::Ending::done || must_stop || (!any_left && !order_.is_company))
                return;
            if (order_.is_company && !after_head_start_ && now() >= outcome_.start + head_start)
                after_head_start_ = {progress_of_descendants(), now()};
            if (order_.is_company && outcome_.shell && !(any_left && waits_for_background_)) restart();
            if (order_.timeout && now() - outcome_.start > *order_.timeout) {
                outcome_.ending = Outcome::Ending::timed_out;
                return;
            }
            if (!order_.is_company) waits_.look_if_due(now() - outcome_.start);
        }
    }

    void measure_progress() {
        const auto [before, since] = after_head_start_.value_or(std::pair(TreeProgress(), outcome_.start));
        const TreeProgress all = progress_of_descendants();
        outcome_.progress = {.cpu_time = std::max(all.cpu_time - before.cpu_time, Seconds{}),
                             .moved = all.moved - std::min(all.moved, before.moved)};
        outcome_.time_of_progress = now() - since;
    }

    void restart() {
        outcome_.running += now() - launched_;
        stop_all();
        ++outcome_.restarts;
        launch();
    }

    /// True if the socket has ended.
    bool wait_for_news() {
        std::array<pollfd, 4> sources{{{.fd = socket_, .events = POLLIN, .revents = 0},
                                       {.fd = children_.descriptor(), .events = POLLIN, .revents = 0},
                                       {.fd = output_.reading_end(), .events = POLLIN, .revents = 0},
                                       {.fd = errors_.reading_end(), .events = POLLIN, .revents = 0}}};
        const Seconds wait = order_.is_company
                                 ? std::max(Seconds{}, Seconds(outcome_.start + head_start - now()))
                                 : waits_.time_to_next_look(now() - outcome_.start);
        ::poll(sources.data(), sources.size(),
               after_head_start_
                   ? -1
                   : static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(wait).count()));
        if (signalfd_siginfo signal{};
            sources[1].revents != 0 && ::read(children_.descriptor(), &signal, sizeof signal) < 0)
            return false;
        if (sources[2].revents != 0) output_.take_some();
        if (sources[3].revents != 0) errors_.take_some();
        return sources[0].revents != 0;
    }

    void stop_all() {
        end_descendants(order_.grace, [this] {
            output_.take_some();
            errors_.take_rest();
        });
    }

    void sum_up() {
        output_.take_rest();
        errors_.take_rest();
        outcome_.usage = usage_of_children();
        outcome_.cpu_wait = waits_.for_a_cpu(outcome_.cpu_time());
        outcome_.disk_wait = waits_.for_storage();
        outcome_.read = {io_of_descendants("read_bytes")};
        outcome_.written = {io_of_descendants("write_bytes")};
        outcome_.write_calls = io_of_descendants("syscw");
        const std::vector<std::optional<double>> counts = counters_.counts();
        std::copy_n(counts.begin(), std::min(counts.size(), outcome_.counts.size()), outcome_.counts.begin());
    }

    const Order& order_;
    int socket_;
    Outcome& outcome_;
    OutputPipe output_{outcome_.output, 1_MiB};
    // Apart, because data that follows a message, as tar's does, would push it out of the tail. Of the usual
    // size, because past a user's quota of pipe memory the commands' own pipes would shrink.
    OutputPipe errors_{outcome_.errors, 64_KiB};
    File children_ = ends_of_children();
    CounterGroup counters_{order_.counters, Counted::programs};
    WaitMeter waits_;
    pid_t shell_ = 0;
    Moment launched_;
    bool waits_for_background_ = false;
    std::optional<std::pair<TreeProgress, Moment>> after_head_start_;
};

}  // namespace

void supervise(const Order& order, int socket) {
    static_assert(std::is_trivially_copyable_v<Outcome>);
    Outcome outcome;
    try {
        Supervisor(order, socket, outcome).run();
    } catch (const std::exception& error) {
        outcome = {};
        outcome.ending = Outcome::Ending::could_not_start;
        outcome.errors.add(error.what());
    }
    ::send(socket, &outcome, sizeof outcome, MSG_NOSIGNAL);
}

}  // namespace fsshare::commands
