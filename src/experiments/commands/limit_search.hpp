#pragma once

#include <functional>
#include <optional>

#include "fsshare/base/quantity.hpp"

namespace fsshare::commands {

/// A limit is good enough if the command costs at most so much more than alone.
constexpr double tolerated_cost = 1.1;

struct FoundLimit {
    Bytes rate;
    /// False if none that was tried was good enough.
    bool suffices = false;
};

struct LimitSearch {
    /// What the commands to hold back move without a limit, in a second.
    double free_rate = 0;
    Bytes lowest;
    /// Runs one pair, and returns what the command costs under that limit, over what it costs alone.
    std::function<double(Bytes)> try_limit;
    std::function<bool()> has_time;
};

/// The highest that is good enough, among the powers of two and the halves between them.
[[nodiscard]] FoundLimit highest_good_limit(const LimitSearch& search);

}  // namespace fsshare::commands
