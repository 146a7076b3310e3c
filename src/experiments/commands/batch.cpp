#include "batch.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <numeric>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::commands {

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

std::vector<std::size_t> Batch::those_of(Role role) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < orders_.size(); ++index) {
        if (orders_[index].role == role) indices.push_back(index);
    }
    return indices;
}

void Batch::start(Role role) const {
    // For each supervisor to hear of the moment before it has come.
    constexpr std::chrono::microseconds notice_for_each{500};
    const Moment moment = std::chrono::steady_clock::now() + notice_for_each * orders_.size();
    for (const std::size_t index : those_of(role))
        ::send(supervisors_[index].socket().descriptor(), &moment, sizeof moment, MSG_NOSIGNAL);
}

void Batch::wait_for(Role role, const std::function<void()>& meanwhile) {
    hear_from(those_of(role), meanwhile);
}

void Batch::stop_company() {
    for (const std::size_t index : those_of(Role::company)) supervisors_[index].hang_up();
    wait_for(Role::company);
}

void Batch::ask(Question question) {
    check();
    ::send(supervisors_.front().socket().descriptor(), &question, sizeof question, MSG_NOSIGNAL);
    if (question != Question::measure) wait_for_first();
}

void Batch::check() {
    static_cast<void>(listen(0));
}

void Batch::hear_from(const std::vector<std::size_t>& awaited, const std::function<void()>& meanwhile) {
    // A signal just before the wait would not interrupt it.
    constexpr int longest_wait_ms = 250;
    std::set<std::size_t> silent(awaited.begin(), awaited.end());
    std::erase_if(silent, [this](std::size_t index) { return has_ended_[index]; });
    while (!silent.empty()) {
        for (const std::size_t index : listen(longest_wait_ms)) silent.erase(index);
        if (meanwhile && !silent.empty()) meanwhile();
    }
}

std::vector<std::size_t> Batch::listen(int milliseconds) {
    std::vector<pollfd> sockets;
    for (const ForkedProcess& supervisor : supervisors_) {
        sockets.push_back({.fd = has_ended_[sockets.size()] ? -1 : supervisor.socket().descriptor(),
                           .events = POLLIN,
                           .revents = 0});
    }
    ::poll(sockets.data(), sockets.size(), milliseconds);
    stop_if_asked();
    std::vector<std::size_t> heard;
    for (std::size_t index = 0; index < sockets.size(); ++index) {
        if (sockets[index].revents == 0) continue;
        receive(index);
        heard.push_back(index);
    }
    return heard;
}

void Batch::receive(std::size_t index) {
    Outcome message;
    ssize_t size = -1;
    // A supervisor that ends with a question unread leaves an error before its last message.
    for (int attempt = 0; attempt < 2 && size < 0; ++attempt)
        size = ::recv(supervisors_[index].socket().descriptor(), &message, sizeof message, 0);
    if (size <= 0) {
        throw std::runtime_error("the process that watched the command " + in_quotes(orders_[index].command) +
                                 " was killed");
    }
    if (size != sizeof message) return;
    const bool has_failed = message.ending != Outcome::Ending::done;
    has_ended_[index] = has_failed || orders_[index].role != Role::server;
    outcomes_[index] = message;
    if (message.ending == Outcome::Ending::failed && orders_[index].role == Role::job) {
        throw CommandFailed(failure_of(orders_[index], message),
                            message.shell.value_or(ProcessEnd{}).shell_status());
    }
    if (has_failed) throw std::runtime_error(failure_of(orders_[index], message));
}

Outcome run_alone(Order order, const std::function<void()>& meanwhile) {
    Batch batch({std::move(order)});
    batch.start(Role::job);
    batch.wait_for(Role::job, meanwhile);
    return batch.outcomes().front();
}

}  // namespace fsshare::commands
