#pragma once

#include <string>
#include <vector>

#include "fsshare/advise/advice.hpp"
#include "fsshare/driver/listener.hpp"

namespace fsshare {

struct AdviceRequest {
    std::string directory = ".";
    /// As for `--set`.
    std::vector<std::string> overrides;
};

/// Measures the disk's model and the remedies. Throws InputError before anything starts.
[[nodiscard]] Advice measure_and_advise(const AdviceRequest& request, Listener& listener);

}  // namespace fsshare
