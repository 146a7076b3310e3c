#include "limit_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "fsshare/stats/summary.hpp"

namespace fsshare::commands {
namespace {

/// One pair settles a limit that is far off, and up to six one that is near.
bool is_good(const LimitSearch& search, Bytes limit) {
    constexpr std::size_t most_pairs = 6;
    constexpr double far_off = 1.5;
    for (std::vector<double> costs;;) {
        costs.push_back(search.try_limit(limit));
        const double cost = mean(costs);
        const double error =
            costs.size() > 1 ? standard_deviation(costs) / std::sqrt(static_cast<double>(costs.size())) : 0;
        const bool is_clear =
            costs.size() > 1 ? std::abs(cost - tolerated_cost) > 2 * error + 0.02 : cost > far_off;
        // A limit that is left in doubt is not advised.
        if (is_clear || costs.size() == most_pairs || !search.has_time())
            return cost + error <= tolerated_cost;
    }
}

}  // namespace

FoundLimit highest_good_limit(const LimitSearch& search) {
    std::vector<Bytes> limits{{std::bit_ceil(search.lowest.count)}};
    while (limits.back().real() * 2 <= search.free_rate) limits.push_back(limits.back() * 2);
    // All below `good` are good enough, and none from `bad` on.
    std::size_t good = 0;
    std::size_t bad = limits.size();
    do {
        const std::size_t middle = (good + bad) / 2;
        if (is_good(search, limits[middle])) {
            good = middle + 1;
        } else {
            bad = middle;
        }
    } while (good < bad && search.has_time());
    if (good == 0) return {.rate = limits[bad / 2]};
    const Bytes between = limits[good - 1] + limits[good - 1] / 2;
    return {.rate = good == bad && search.has_time() && is_good(search, between) ? between : limits[good - 1],
            .suffices = true};
}

}  // namespace fsshare::commands
