#pragma once

#include "fsshare/report/rules.hpp"

namespace fsshare {

/// Whether the trials that a warning applies to could have given the cell another verdict, or have moved its
/// figure by as much as the threshold. docs/method.md states the rule.
[[nodiscard]] bool could_change_verdict(const TrialWarning& warning, const CellReport& cell,
                                        const PairedSamples& samples, const Host& host, double threshold);

}  // namespace fsshare
