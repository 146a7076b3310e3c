#pragma once

#include "fsshare/advise/advice.hpp"

namespace fsshare {

/// The measured cells of all sweeps, by size.
[[nodiscard]] std::vector<BlockCost> block_costs(std::span<const Report> sweeps);

/// Also gives each block its modelled slowdown. Nothing if the sweep has too few points, or no speed fits.
[[nodiscard]] std::optional<FittedModel> fit_model(std::vector<BlockCost>& blocks, const Host& host);

}  // namespace fsshare
