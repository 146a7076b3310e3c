#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace fsshare {

using TrialId = std::size_t;

/// The two trials whose times make a cell's ratio.
struct Pairing {
    TrialId baseline = 0;
    TrialId variant = 0;
    /// Both issue the same calls, so the ratio shows the noise.
    bool same_calls = false;
    /// Why the cell cannot run; it then has no trials.
    std::optional<std::string> obstacle = {};
};

[[nodiscard]] inline bool same_trials(const Pairing& a, const Pairing& b) {
    return a.baseline == b.baseline && a.variant == b.variant &&
           a.obstacle.has_value() == b.obstacle.has_value();
}

/// By table, then by cell.
using Pairings = std::vector<std::vector<Pairing>>;

}  // namespace fsshare
