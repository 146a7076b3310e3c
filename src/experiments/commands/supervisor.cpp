#include "supervisor.hpp"

#include <sys/socket.h>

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
constexpr Seconds longest_shutdown{60};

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
        std::optional<WorkWatch> leftovers;
        while (true) {
            const Seconds pause = waits_.time_to_next_look(elapsed());
            const bool must_stop =
                tree_.wait_for_news(leftovers ? std::min(pause, leftovers->time_to_next_look()) : pause);
            const bool any_left = tree_.reap();
            outcome_.end = now();
            if (has_failed() || must_stop) return;
            if (leftovers && is_work_over(*leftovers, any_left)) return;
            if (!any_left) return;
            if (outcome_.shell && !leftovers) leftovers.emplace();
            if (order_.timeout && elapsed() > *order_.timeout) {
                outcome_.ending = Outcome::Ending::timed_out;
                outcome_.leftovers.add(join(programs_of(look_at_descendants().processes), ", "));
                return;
            }
            waits_.look_if_due(elapsed());
        }
    }

    /// If it is, and they were idle in the end, the time ends where their work did.
    bool is_work_over(WorkWatch& leftovers, bool any_left) {
        constexpr Seconds too_brief_to_tell{0.05};
        const Moment last_busy = leftovers.last_busy();
        any_left ? static_cast<void>(leftovers.look_if_due()) : leftovers.look();
        // Such a line has nothing but its background job, which may be waiting for a server.
        const bool is_the_job = tree_.was_a_launcher() && tree_.ends_in_the_background();
        const Seconds idle = now() - (any_left ? leftovers.last_busy() : last_busy);
        if (any_left && idle < (is_the_job ? patience_with_a_background_job : patience_with_a_leftover))
            return false;
        const bool ended_at_work = !any_left && leftovers.is_busy() && leftovers.has_used_storage();
        if (!any_left && (is_the_job || ended_at_work || idle < too_brief_to_tell)) return true;
        outcome_.end = last_busy;
        outcome_.leftovers.add(join(leftovers.programs(), ", "));
        return true;
    }

    /// False once it must stop or has failed.
    bool keep_company(std::optional<Seconds> longest) {
        const bool must_stop = tree_.wait_for_news(longest);
        const bool any_left = tree_.reap();
        if (has_failed() || must_stop) return false;
        if (outcome_.shell && !(any_left && (tree_.was_a_launcher() || tree_.ends_in_the_background()))) {
            outcome_.running += now() - tree_.launched();
            tree_.stop();
            ++outcome_.restarts;
            tree_.launch();
        }
        return true;
    }

    /// It gives up on an activity when the company has run to its end without it, or the time is up.
    bool wait_until_at_work() {
        Activity awaited = order_.awaited;
        Seconds deadline = order_.timeout.value_or(Seconds{});
        std::int64_t restarts = 0;
        for (WorkWatch watch; keep_company(watch.time_to_next_look());) {
            if (!watch.look_if_due() || elapsed() < least_head_start) continue;
            if (watch.is_busy()) outcome_.activity = Activity::computing;
            if (watch.has_used_storage()) outcome_.activity = Activity::using_storage;
            if (outcome_.activity >= awaited) return true;
            outcome_.activity = Activity::nothing;
            if (elapsed() < deadline && outcome_.restarts == restarts) continue;
            if (awaited == Activity::computing || !watch.was_ever_busy()) return true;
            awaited = Activity::computing;
            deadline += elapsed();
            restarts = outcome_.restarts + 1;
            if (watch.is_busy()) outcome_.activity = awaited;
            if (watch.is_busy()) return true;
        }
        return false;
    }

    void follow_company() {
        const bool goes_on = wait_until_at_work();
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
        for (WorkWatch watch;
             reap_children() && now() - watch.last_busy() < order_.grace && now() - asked < longest_shutdown;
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
