#pragma once

#include <atomic>
#include <exception>

namespace fsshare {

/// Unwinds the stack after a signal, so that destructors clean up.
class Stopped : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "stopped by a signal"; }
};

namespace detail {
inline std::atomic<int> stop_signal{0};
inline std::atomic<bool> sign_of_life{false};
}  // namespace detail

/// From here on, a signal that would end the process only asks it to stop. Ignored ones stay ignored.
void catch_stop_signals();

inline bool stop_was_asked() {
    return detail::stop_signal.load(std::memory_order_relaxed) != 0;
}

/// Cheap enough for a timed loop.
inline void stop_if_asked() {
    // Read first, so that threads do not fight over it.
    if (!detail::sign_of_life.load(std::memory_order_relaxed))
        detail::sign_of_life.store(true, std::memory_order_relaxed);
    if (stop_was_asked()) throw Stopped();
}

/// Whether any thread has come to a `stop_if_asked` since the last call, as all work does between its calls.
inline bool has_made_progress() {
    return detail::sign_of_life.exchange(false, std::memory_order_relaxed);
}

/// Asks the work to stop as a signal would, until the request is withdrawn. Any thread may call them.
void ask_to_stop();
void withdraw_request_to_stop();
[[nodiscard]] bool signal_asked_to_stop();

[[noreturn]] void die_of(int signal);

/// Ends the process by the signal that asked it to stop, if one did.
void die_if_asked();

/// How often the process was continued after a pause, such as Ctrl-Z, since `catch_stop_signals`.
[[nodiscard]] int times_continued();

/// Makes a write past `ulimit -f` an error that can be reported.
void ignore_file_size_signal();

}  // namespace fsshare
