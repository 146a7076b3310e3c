#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fsshare/host/host.hpp"
#include "fsshare/runner/measurement.hpp"

namespace fsshare {

/// A reason to distrust a trial. It flags every cell that uses the trial.
struct Doubt {
    std::string_view code;
    bool (*applies)(const Measurement& trial, const Host& host);
    /// What it means and what to do, given one trial that it applies to.
    std::string (*explain)(const Measurement& trial, const Host& host);
    /// While it stands, the report does not say that reads were cold.
    bool about_cache = false;
};

[[nodiscard]] std::span<const Doubt> doubts();

[[nodiscard]] bool meant_to_be_cold(const Measurement& trial);
[[nodiscard]] bool meant_to_be_warm(const Measurement& trial);

}  // namespace fsshare
