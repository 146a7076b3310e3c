#pragma once

#include "fsshare/storage/probe.hpp"

namespace fsshare {

/// How far a probe may go once it knows that there is a cache.
class ProbeBudget {
public:
    ProbeBudget(const Place& place, const ProbeTerms& terms);

    /// A sentence on all that the run lacks for ballast of that size; nothing if it lacks nothing. `ready_at`
    /// is when the ballast would be written, and `speed` in bytes a second.
    [[nodiscard]] std::optional<std::string> obstacle_to(Bytes ballast, Seconds ready_at, double speed) const;

private:
    ProbeTerms terms_;
    Bytes free_;
};

}  // namespace fsshare
