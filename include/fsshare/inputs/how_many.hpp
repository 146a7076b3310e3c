#pragma once

#include "fsshare/experiments/commands/together.hpp"

namespace fsshare {

/// What `fsshare how-many` was asked.
struct HowManyRequest : commands::LineOptions {
    Texts works;
    std::optional<std::string> files;
    std::optional<std::string> rate;
    std::optional<std::string> line;
};

// `overrides` are those of `--set`. Each throws InputError.
[[nodiscard]] Scenario how_many_scenario(const HowManyRequest& request,
                                         const std::vector<std::string>& overrides);
/// For the ranks of fsshare-mpi, as clients.
[[nodiscard]] Scenario how_many_clients_scenario(const Texts& works,
                                                 const std::vector<std::string>& overrides);

}  // namespace fsshare
