#include "supervisor.hpp"

#include <sys/socket.h>

#include <numeric>
#include <thread>
#include <type_traits>

#include "command_tree.hpp"
#include "fsshare/base/text.hpp"
#include "wait_meter.hpp"
#include "work_watch.hpp"

namespace fsshare::commands {
namespace {

// docs/real-programs.md states these.
constexpr Seconds least_head_start{0.05};
constexpr Seconds patience_with_a_leftover{1};
constexpr Seconds patience_with_a_background_job{10};
constexpr Seconds rest_of_a_started_server{0.3};
constexpr Seconds rest_of_a_stopping_server{15};
constexpr Seconds longest_shutdown{60};

/// What a line has left running when its shell has ended.
struct Leftovers {
    WorkWatch watch = {};
    Moment since = now();
    Usage ended_before = usage_of_children();
};

class Supervisor {
public:
    Supervisor(const Order& order, int socket, Outcome& outcome)
        : order_(order), socket_(socket), outcome_(outcome), tree_(order, socket, outcome) {}

    void run() {
        Moment start;
        if (!send_a_byte() || ::recv(socket_, &start, sizeof start, 0) != sizeof start) return;
        std::this_thread::sleep_until(start);
        outcome_.began = std::chrono::system_clock::now().time_since_epoch();
        outcome_.start = now();
        tree_.launch();
        if (order_.role == Role::job) follow_job();
        if (order_.role == Role::company) follow_company();
        if (order_.role == Role::server) follow_server();
        outcome_.running += outcome_.end - tree_.launched();
        tree_.stop();
        tree_.sum_up();
        outcome_.cpu_wait = waits_.for_a_cpu(outcome_.cpu_time());
        outcome_.disk_wait = waits_.for_storage();
        const bool used_storage = outcome_.in_all.read + outcome_.in_all.written >= 1_MiB;
        if (const auto first =
                used_storage && waits_.first_blocked() ? waits_.first_blocked() : waits_.first_busy())
            outcome_.at_work = outcome_.start + std::chrono::ceil<Moment::duration>(*first);
    }

private:
    [[nodiscard]] bool send_a_byte() const { return ::send(socket_, "", 1, MSG_NOSIGNAL) == 1; }
    [[nodiscard]] bool has_failed() const { return outcome_.ending != Outcome::Ending::done; }
    [[nodiscard]] Seconds elapsed() const { return now() - outcome_.start; }

    void follow_job() {
        while (true) {
            const Seconds pause = waits_.time_to_next_look(elapsed());
            const bool must_stop =
                tree_.wait_for_news(left_ ? std::min(pause, left_->watch.time_to_next_look()) : pause);
            const bool any_left = tree_.reap();
            outcome_.end = now();
            if (has_failed() || must_stop || (left_ && is_work_over(*left_, any_left)) || !any_left) return;
            if (outcome_.shell && !left_) left_.emplace();
            if (order_.timeout && elapsed() > *order_.timeout) {
                outcome_.ending = Outcome::Ending::timed_out;
                outcome_.leftovers.add(join(programs_of(look_at_descendants().processes), ", "));
                return;
            }
            waits_.look_if_due(elapsed());
        }
    }

    /// If it is, and they were idle in the end, the time ends where their work did.
    bool is_work_over(Leftovers& left, bool any_left) {
        constexpr Seconds too_brief_to_tell{0.06};
        WorkWatch& watch = left.watch;
        any_left ? static_cast<void>(watch.look_if_due()) : watch.look();
        // Such a line has nothing but its background job, which may be waiting for a server.
        const bool is_the_job = tree_.was_a_launcher() && tree_.ends_in_the_background();
        const Seconds idle = now() - watch.last_steadily_busy();
        if (any_left && idle < (is_the_job ? patience_with_a_background_job : patience_with_a_leftover))
            return false;
        if (!any_left && (is_the_job || idle < too_brief_to_tell)) return true;
        // A server that only started up and then slept has done none of the command's work.
        const bool was_a_job =
            watch.storage() >= 1_MiB || usage_of_children().user_time - left.ended_before.user_time >
                                            (watch.last_steadily_busy() - left.since) / 2;
        outcome_.end = was_a_job ? watch.last_steadily_busy() : left.since;
        outcome_.leftovers.add(join(watch.programs(), ", "));
        return true;
    }

    /// Whether what company's shell has left is still its work.
    bool do_leftovers_go_on() {
        if (tree_.was_a_launcher() || tree_.ends_in_the_background()) return true;
        WorkWatch& watch = (left_ ? *left_ : left_.emplace()).watch;
        watch.look_if_due();
        return now() - watch.last_busy() < Seconds(watch.was_ever_busy() ? 0.2 : 0.025);
    }

    /// False once it must stop or has failed.
    bool keep_company(std::optional<Seconds> longest) {
        if (left_) longest = std::min(longest.value_or(Seconds::max()), left_->watch.time_to_next_look());
        const bool must_stop = tree_.wait_for_news(longest);
        const bool any_left = tree_.reap();
        if (has_failed() || must_stop) return false;
        if (outcome_.shell && !(any_left && do_leftovers_go_on())) {
            outcome_.running += now() - tree_.launched();
            tree_.stop();
            left_.reset();
            ++outcome_.restarts;
            tree_.launch();
        }
        return true;
    }

    /// Watches it until it has kept storage busy for two seconds, has run to its end, or the time is up.
    bool rehearse() {
        constexpr Seconds stretch{0.1};
        constexpr std::size_t long_spell = 20;
        WorkWatch watch;
        std::vector<Bytes> moved;
        Bytes counted;
        for (bool is_over = false; !is_over;) {
            if (!keep_company(watch.time_to_next_look())) return false;
            is_over = elapsed() > least_head_start && (outcome_.restarts > 0 || elapsed() > order_.timeout);
            if (!watch.look_if_due() && is_over) watch.look();
            if (!is_over && elapsed() < stretch * static_cast<double>(moved.size() + 1)) continue;
            moved.push_back(watch.storage() - std::min(counted, watch.storage()));
            counted += moved.back();
            is_over = is_over || spells_in(moved).length_of_last >= long_spell;
        }
        StartUp& found = outcome_.start_up;
        if (watch.was_ever_busy()) found.activity = Activity::computing;
        if (!watch.has_used_storage()) return true;
        const auto first = moved.begin() + static_cast<std::ptrdiff_t>(spells_in(moved).first_long);
        found = {.activity = Activity::using_storage,
                 .storage = std::accumulate(moved.begin(), first, std::min(*first, 256_KiB))};
        return true;
    }

    /// It gives up on an activity when the company has run to its end without it, or the time is up.
    bool wait_until_at_work(StartUp awaited) {
        Seconds deadline = order_.timeout.value_or(Seconds{});
        std::int64_t restarts = 0;
        for (WorkWatch watch; keep_company(watch.time_to_next_look());) {
            if (!watch.look_if_due() || elapsed() < least_head_start) continue;
            const bool is_late = elapsed() > deadline || outcome_.restarts > restarts;
            if (is_late && awaited.activity == Activity::using_storage &&
                (!watch.has_used_storage() || outcome_.restarts != 0)) {
                awaited.activity = Activity::computing;
                deadline += elapsed();
                restarts = outcome_.restarts + 1;
                continue;
            }
            const bool has_arrived = awaited.activity == Activity::using_storage
                                         ? is_late || watch.storage() >= awaited.storage
                                         : watch.is_busy();
            if (has_arrived) {
                outcome_.start_up = {.activity = std::max(awaited.activity, Activity::computing),
                                     .storage = awaited.storage};
            }
            if (has_arrived || is_late || awaited.activity == Activity::nothing) return true;
        }
        return false;
    }

    void follow_company() {
        const bool goes_on = order_.awaited ? wait_until_at_work(*order_.awaited) : rehearse();
        const TreeProgress before = progress_of_descendants();
        const Moment since = now();
        const std::int64_t earlier_restarts = outcome_.restarts;
        if (goes_on && send_a_byte()) {
            while (keep_company(std::nullopt)) {
            }
        }
        outcome_.end = now();
        const TreeState state = look_at_descendants();
        outcome_.was_awake = state.runnable + state.blocked > 0;
        outcome_.progress = progress_of_descendants().since(before);
        outcome_.time_of_progress = now() - since;
        outcome_.restarts -= earlier_restarts;
    }

    void follow_server() {
        std::optional<WorkWatch> start_up;
        std::optional<Moment> measuring;
        TreeProgress before;
        while (true) {
            std::optional<Seconds> pause;
            if (start_up) pause = start_up->time_to_next_look();
            if (measuring) pause = waits_.time_to_next_look(now() - *measuring);
            const bool is_asked = tree_.wait_for_news(pause);
            if (!tree_.reap()) outcome_.ending = Outcome::Ending::failed;
            if (has_failed()) return;
            if (measuring) waits_.look_if_due(now() - *measuring);
            if (start_up && start_up->look_if_due() &&
                (now() - start_up->last_busy() > rest_of_a_started_server || elapsed() > order_.timeout) &&
                send_a_byte())
                start_up.reset();
            if (!is_asked) continue;
            Question question{};
            if (::recv(socket_, &question, sizeof question, 0) != sizeof question) break;
            if (question == Question::tell_when_idle) start_up.emplace();
            if (question == Question::report) report_since(before);
            measuring = question == Question::measure ? std::optional(now()) : std::nullopt;
            before = progress_of_descendants();
            waits_ = {};
        }
        shut_down();
    }

    void report_since(const TreeProgress& before) const {
        Outcome report = outcome_;
        report.in_all = progress_of_descendants().since(before);
        report.cpu_wait = waits_.for_a_cpu(report.in_all.cpu_time);
        report.disk_wait = waits_.for_storage();
        ::send(socket_, &report, sizeof report, MSG_NOSIGNAL);
    }

    /// A server gets as long as it works on stopping.
    void shut_down() {
        ask_programs_to_end();
        const Moment asked = now();
        for (WorkWatch watch; reap_children() &&
                              now() - watch.last_busy() < std::max(order_.grace, rest_of_a_stopping_server) &&
                              now() - asked < longest_shutdown;
             std::this_thread::sleep_for(Seconds(0.002))) {
            tree_.drain();
            watch.look_if_due();
        }
    }

    const Order& order_;
    int socket_;
    Outcome& outcome_;
    CommandTree tree_;
    WaitMeter waits_;
    std::optional<Leftovers> left_;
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
        outcome.cause.add(error.what());
    }
    ::send(socket, &outcome, sizeof outcome, MSG_NOSIGNAL);
}

}  // namespace fsshare::commands
