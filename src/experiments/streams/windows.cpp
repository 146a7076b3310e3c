#include "windows.hpp"

#include <algorithm>

#include "fsshare/os/clock.hpp"

namespace fsshare::streams {

// docs/how-many.md states the times.

Window watch_throughput(Company& company, std::size_t streams, Bytes call) {
    constexpr Seconds shortest_ramp{0.15};
    constexpr Seconds longest_ramp{1.5};
    constexpr Seconds length{0.7};
    struct Look {
        Seconds time{};
        Bytes moved;
    };
    const Stopwatch watch;
    company.start();
    std::optional<Look> first;
    Look last;
    // Often at first, as little data may last only moments.
    for (bool is_over = false; !is_over;) {
        pause_for(std::clamp(watch.elapsed() / 100, Seconds(0.0005), Seconds(0.005)));
        company.check();
        const CompanyTally tally = company.tally(0);
        last = {.time = watch.elapsed(), .moved = tally.moved};
        if (!first && last.time > shortest_ramp && (last.moved >= call * streams || last.time > longest_ramp))
            first = last;
        // A slow call must not leave a window with nothing in it.
        is_over = tally.finished > 0 ||
                  (first && last.time - first->time > length && last.moved - first->moved >= call * 8);
    }
    if (first && last.time - first->time > first->time / 2)
        return {.time = last.time - first->time, .moved = last.moved - first->moved};
    // Data that ran out early leaves too little after the ramp. Then all of it counts, with what was read
    // ahead.
    for (const Seconds end = last.time * 2; company.tally(0).finished < streams && last.time < end;) {
        pause_for(Seconds(0.0005));
        company.check();
        last = {.time = watch.elapsed(), .moved = company.tally(0).moved};
    }
    return {.time = last.time, .moved = last.moved};
}

Window watch_lag(Company& company, Seconds stall, Seconds at_least) {
    constexpr double shortest_watch = 3;
    constexpr double hopeless = 2.5;
    const Stopwatch watch;
    company.start();
    // Every stream gets to move a few blocks.
    const Seconds unit = std::max(stall, company.period());
    Seconds earlier_wait{};
    Seconds last_growth{};
    Window window;
    for (bool is_clear = false; !is_clear;) {
        pause_for(std::min(stall / 20, Seconds(0.05)));
        company.check();
        const CompanyTally all = company.tally();
        if (all.finished > 0 && window.moved > Bytes{0}) break;
        window = {.time = watch.elapsed(),
                  .moved = company.tally(0).moved,
                  .longest_wait = all.longest_wait,
                  .longest_lag = all.longest_lag};
        if (window.longest_wait > earlier_wait * 1.15)
            std::tie(earlier_wait, last_growth) = std::pair(window.longest_wait, window.time);
        const double watched = window.time / unit;
        const double wait = window.longest_wait / unit;
        const bool is_slipping =
            wait > 0.25 && window.longest_lag <= stall && window.time - last_growth < window.time / 4;
        // A little longer shows how far they fall behind.
        if (window.longest_lag > stall) at_least = std::min(at_least, window.time + unit * 2);
        const bool has_seen_enough =
            (watched > shortest_watch && wait < 0.1) || watched > (is_slipping ? longest_watch : usual_watch);
        is_clear = window.longest_lag > stall * hopeless || (has_seen_enough && window.time >= at_least);
    }
    return window;
}

}  // namespace fsshare::streams
