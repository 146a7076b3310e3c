#include "batch.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstring>
#include <numeric>
#include <set>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::commands {
namespace {

/// For each supervisor to hear of the moment before it has come.
constexpr std::chrono::microseconds notice_for_each{500};

std::string last_lines_of(const Tail& tail) {
    constexpr std::size_t most_lines = 8;
    const std::vector<std::string_view> lines = split(trimmed(tail.text()), '\n');
    const std::vector<std::string> last(
        lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most_lines)), lines.end());
    return printable(join(last, " | "));
}

std::string failure_of(const Order& order, const Outcome& outcome) {
    // Commands often differ only near their ends.
    constexpr std::size_t longest_name = 1000;
    const std::string name = "the command " + in_quotes(order.command, longest_name);
    const std::string errors = last_lines_of(outcome.errors);
    if (outcome.ending == Outcome::Ending::could_not_start)
        return fmt::format("{} could not start: {}", name, errors);
    const ProcessEnd shell = outcome.shell.value_or(ProcessEnd{});
    std::string what =
        shell.signal ? fmt::format("was ended by signal {} ({})", *shell.signal, ::strsignal(*shell.signal))
                     : fmt::format("ended with status {}", shell.exit_status);
    if (outcome.ending == Outcome::Ending::timed_out) {
        what = fmt::format("{} after its timeout of {}, and was stopped; `--set timeout=1h` allows more",
                           outcome.shell ? "had left processes that were still running" : "was still running",
                           format_duration(order.timeout.value_or(Seconds{})));
    }
    const std::string_view tail = outcome.output.text();
    const bool output_is_data = tail.find('\0') != std::string_view::npos || !is_utf8(tail);
    const std::string output = output_is_data ? "" : last_lines_of(outcome.output);
    return fmt::format("{} {}{}{}", name, what, errors.empty() ? "" : "; its errors end: " + errors,
                       output.empty() ? "" : "; its output ends: " + output);
}

}  // namespace

Batch::Batch(std::vector<Order> orders)
    : orders_(std::move(orders)), outcomes_(orders_.size()), has_ended_(orders_.size()) {
    for (const Order& order : orders_)
        supervisors_.emplace_back("supervisor", [&order](int socket) { supervise(order, socket); });
    std::vector<std::size_t> all(orders_.size());
    std::iota(all.begin(), all.end(), std::size_t{0});
    hear_from(all);
}

// All stop at once, and not each after the grace of the one before.
Batch::~Batch() {
    for (const ForkedProcess& supervisor : supervisors_) supervisor.hang_up();
}

std::vector<Outcome> Batch::run() {
    std::vector<std::size_t> company;
    std::vector<std::size_t> timed;
    for (std::size_t index = 0; index < orders_.size(); ++index)
        (orders_[index].is_company ? company : timed).push_back(index);
    const Moment first = std::chrono::steady_clock::now() + notice_for_each * orders_.size();
    start(company, first);
    start(timed, company.empty() ? first : first + head_start);
    hear_from(timed);
    for (const std::size_t index : company) supervisors_[index].hang_up();
    hear_from(company);
    return outcomes_;
}

void Batch::start(const std::vector<std::size_t>& indices, Moment moment) const {
    for (const std::size_t index : indices)
        ::send(supervisors_[index].socket().descriptor(), &moment, sizeof moment, MSG_NOSIGNAL);
}

void Batch::hear_from(const std::vector<std::size_t>& awaited) {
    // A signal just before the wait would not interrupt it.
    constexpr int longest_wait_ms = 250;
    for (std::set<std::size_t> silent(awaited.begin(), awaited.end()); !silent.empty();) {
        std::vector<pollfd> sockets;
        for (const ForkedProcess& supervisor : supervisors_) {
            sockets.push_back({.fd = has_ended_[sockets.size()] ? -1 : supervisor.socket().descriptor(),
                               .events = POLLIN,
                               .revents = 0});
        }
        ::poll(sockets.data(), sockets.size(), longest_wait_ms);
        stop_if_asked();
        for (std::size_t index = 0; index < sockets.size(); ++index) {
            if (sockets[index].revents == 0) continue;
            receive(index);
            silent.erase(index);
        }
    }
}

void Batch::receive(std::size_t index) {
    Outcome message;
    const ssize_t size = ::recv(supervisors_[index].socket().descriptor(), &message, sizeof message, 0);
    if (size <= 0) {
        throw std::runtime_error("the process that watched the command " + in_quotes(orders_[index].command) +
                                 " was killed");
    }
    if (size != sizeof message) return;
    has_ended_[index] = true;
    outcomes_[index] = message;
    if (message.ending != Outcome::Ending::done)
        throw std::runtime_error(failure_of(orders_[index], message));
}

}  // namespace fsshare::commands
