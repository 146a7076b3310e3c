#pragma once

#include <vector>

#include "fsshare/stats/ratio.hpp"

namespace fsshare {

struct SturdyRatio {
    /// With one execution, its `samples` are the pairs that were kept, or their sets if those are fewer.
    std::optional<RatioEstimate> estimate = {};
    std::size_t trimmed = 0;
};

/// As `paired_ratio`, for rounds that went on until they were precise. If noise has thrown some of an
/// execution's pairs far off, and hit both arms, it takes the middle ones. `repeats`, unless empty, says of
/// each pair whether it read the same sets of files as the one before.
[[nodiscard]] SturdyRatio sturdy_ratio(std::span<const double> baseline, std::span<const double> variant,
                                       GroupSizes groups = {}, const std::vector<bool>& repeats = {});

/// The geometric mean of one execution's values, with a 95% interval that counts `repeats` as above.
[[nodiscard]] std::optional<RatioEstimate> typical_value_by_sets(std::span<const double> values,
                                                                 const std::vector<bool>& repeats);

/// The widest that high ÷ ratio − 1 may be. Nobody acts differently on 13× than on 12×, so a large effect
/// needs less than `precision`.
[[nodiscard]] double precision_for(double ratio, double precision);

// Whoever measures until an interval looks good stops on lucky streaks. These two ask a 99.9% interval, which
// few pairs cannot give by luck.

[[nodiscard]] bool is_surely_decided(const RatioEstimate& estimate, double threshold);
[[nodiscard]] bool is_surely_precise(const RatioEstimate& estimate, double precision);

}  // namespace fsshare
