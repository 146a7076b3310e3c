#pragma once

#include "fsshare/report/figure.hpp"

namespace fsshare::volumes {

constexpr std::string_view surroundings_caption = "The surroundings of the test files";

/// The group `volume`, for any kind that can run on a new file system.
[[nodiscard]] Figures figures();

[[nodiscard]] std::string free_runs_text(const ArmReport& arm);
[[nodiscard]] std::string mean_free_run_text(const ArmReport& arm);

}  // namespace fsshare::volumes
