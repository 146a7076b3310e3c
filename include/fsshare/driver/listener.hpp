#pragma once

#include <string_view>

#include "fsshare/runner/scheduler.hpp"

namespace fsshare {

/// Whoever follows a run. It is told nothing while a trial is timed.
class Listener {
public:
    Listener() = default;
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() = default;

    virtual void tell(std::string_view message) = 0;
    virtual void show_progress(const Progress& progress) = 0;
    /// The work whose progress was shown is over.
    virtual void end_progress() = 0;
};

}  // namespace fsshare
