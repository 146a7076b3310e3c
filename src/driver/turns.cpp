#include "turns.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

namespace fsshare {
namespace {

/// The one at the front has the turn.
class TurnQueue {
public:
    void join(std::size_t taker) {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(taker);
    }

    void wait_for_turn(std::size_t taker) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return waiting_.front() == taker; });
    }

    void leave_front() {
        const std::scoped_lock lock(mutex_);
        waiting_.pop_front();
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::size_t> waiting_;
};

void take_part(TurnQueue& queue, std::size_t number, const TurnTaker& taker) {
    queue.wait_for_turn(number);
    try {
        taker([&] {
            queue.join(number);
            queue.leave_front();
            queue.wait_for_turn(number);
        });
    } catch (...) {
        queue.leave_front();
        throw;
    }
    queue.leave_front();
}

}  // namespace

void take_turns(const std::vector<TurnTaker>& takers) {
    TurnQueue queue;

    std::vector<std::future<void>> parts;
    parts.reserve(takers.size());
    std::promise<bool> all_exist;
    const std::shared_future<bool> may_begin = all_exist.get_future();
    try {
        for (std::size_t number = 0; number < takers.size(); ++number) {
            queue.join(number);
            parts.push_back(std::async(std::launch::async, [&, may_begin, number] {
                if (may_begin.get()) take_part(queue, number, takers[number]);
            }));
        }
    } catch (...) {
        all_exist.set_value(false);
        throw;
    }
    all_exist.set_value(true);
    for (std::future<void>& part : parts) part.get();
}

}  // namespace fsshare
