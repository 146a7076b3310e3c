#include "command_tree.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare::commands {
namespace {

File ends_of_children() {
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGCHLD);
    File file(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), {});
    if (file.descriptor() < 0) throw SystemError(errno, "cannot wait for a command");
    return file;
}

Texts words_to_run(const Order& order) {
    Texts words = order.prefix;
    words.push_back(order.shell);
    // Under ssh, bash would otherwise read ~/.bashrc inside the timing.
    if (order.shell == "bash" || order.shell.ends_with("/bash")) words.emplace_back("--norc");
    // Not every shell takes `--`.
    words.insert(words.end(), {"-c", (order.command.find_first_of("-+") == 0 ? " " : "") + order.command});
    return words;
}

}  // namespace

CommandTree::CommandTree(const Order& order, int socket, Outcome& outcome)
    : order_(order), socket_(socket), outcome_(outcome), children_(ends_of_children()) {
    adopt_orphans();
    // A prompt for a password then fails at once. A new session would do that too, but `nice` does not
    // act across sessions.
    if (const File terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC), {}); terminal.descriptor() >= 0)
        ::ioctl(terminal.descriptor(), TIOCNOTTY);
    if (order.limit != nullptr) order.limit->join();
    if (order.enter) order.enter();
    // NOLINTNEXTLINE(concurrency-mt-unsafe): this process has one thread
    for (const Field& variable : order.variables)
        ::setenv(variable.name.c_str(), to_text(variable.value).c_str(), 1);
    restore_open_file_limit();
}

void CommandTree::launch() {
    sigset_t none;
    ::sigemptyset(&none);
    outcome_.shell.reset();
    launched_ = now();
    shell_ = ChildProcess({.command = words_to_run(order_),
                           .output = output_.writing_end(),
                           .errors = errors_.writing_end(),
                           .blocked = none})
                 .release();
}

bool CommandTree::wait_for_news(std::optional<Seconds> longest) {
    std::array<pollfd, 4> sources{{{.fd = socket_, .events = POLLIN, .revents = 0},
                                   {.fd = children_.descriptor(), .events = POLLIN, .revents = 0},
                                   {.fd = output_.reading_end(), .events = POLLIN, .revents = 0},
                                   {.fd = errors_.reading_end(), .events = POLLIN, .revents = 0}}};
    ::poll(sources.data(), sources.size(),
           longest ? static_cast<int>(
                         std::chrono::ceil<std::chrono::milliseconds>(std::max(*longest, Seconds{})).count())
                   : -1);
    if (signalfd_siginfo signal{};
        sources[1].revents != 0 && ::read(children_.descriptor(), &signal, sizeof signal) < 0)
        return false;
    if (sources[2].revents != 0) output_.take_some();
    if (sources[3].revents != 0) errors_.take_some();
    return sources[0].revents != 0;
}

bool CommandTree::reap() {
    return reap_children([this](pid_t process, int status) {
        if (process != shell_) return;
        outcome_.shell = ProcessEnd::of(status);
        time_of_shell_ = now() - launched_;
        if (outcome_.shell->shell_status() != 0) outcome_.ending = Outcome::Ending::failed;
    });
}

bool CommandTree::was_a_launcher() const {
    return time_of_shell_ < Seconds(0.02);
}

bool CommandTree::ends_in_the_background() const {
    return trimmed(order_.command).ends_with('&');
}

void CommandTree::drain() {
    output_.take_some();
    errors_.take_rest();
}

void CommandTree::stop() {
    end_descendants(order_.grace, [this] { drain(); });
}

void CommandTree::sum_up() {
    output_.take_rest();
    errors_.take_rest();
    outcome_.usage = usage_of_children();
    outcome_.in_all = progress_of_descendants();
    const std::vector<std::optional<double>> counts = counters_.counts();
    std::copy_n(counts.begin(), std::min(counts.size(), outcome_.counts.size()), outcome_.counts.begin());
    find_figures();
}

void CommandTree::find_figures() {
    for (std::size_t index = 0; index < order_.figures.size() && outcome_.ending == Outcome::Ending::done;
         ++index) {
        const OwnFigure& figure = order_.figures[index];
        std::optional<double>& value = outcome_.figures.at(index);
        std::string cause = fmt::format("nothing matches {}", in_quotes(figure.expressions.front()));
        try {
            value = find_in(figure, output_.transcript());
            if (!value) value = find_in(figure, errors_.transcript());
        } catch (const InputError& error) {
            cause = error.what();
        }
        if (value || !figure.is_asked) continue;
        outcome_.ending = Outcome::Ending::lacks_a_figure;
        outcome_.cause.add(fmt::format("gave no figure {}: {}", in_quotes(figure.name), cause));
    }
}

}  // namespace fsshare::commands
