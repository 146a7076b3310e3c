#pragma once

#include "fsshare/report/figure.hpp"

namespace fsshare {

/// The format gives these to the arms of every kind, as null where they are not measured.
[[nodiscard]] const std::vector<Figure>& figures_of_every_arm();

[[nodiscard]] std::optional<double> fragments_per_file(const ArmReport& arm);
/// `3.2`, `unavailable` or a dash.
[[nodiscard]] std::string fragments_of(const ArmReport& arm);
/// `3.2 → 6.8`.
[[nodiscard]] doc::Text fragments_text(const CellReport& cell);

}  // namespace fsshare
