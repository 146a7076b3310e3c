#pragma once

#include <optional>

#include "fsshare/base/random.hpp"
#include "fsshare/stats/summary.hpp"

namespace fsshare {

struct Bootstrapped {
    double value;
    /// 95%, by percentiles.
    std::optional<Interval> interval;
};

/// How much the times of one arm vary.
struct Spread {
    double mean = 0;
    std::optional<double> deviation = {};
    /// The coefficient of variation within an execution, averaged over them.
    std::optional<Bootstrapped> variation = {};
    /// The deviation among times from different executions over that within one: 1 if they do not matter.
    std::optional<Bootstrapped> impact_factor = {};
};

/// Needs at least one value. The bootstrap draws executions, and then rounds within each.
[[nodiscard]] Spread spread_of(std::span<const double> values, GroupSizes groups, Seed seed);

/// The thesis's figure.
struct RatioOfMeans {
    double ratio;
    /// Propagated from both arms' standard deviations. It is no interval: more rounds do not shrink it.
    std::optional<double> deviation;
};

[[nodiscard]] RatioOfMeans ratio_of_means(const Spread& baseline, const Spread& variant);

}  // namespace fsshare
