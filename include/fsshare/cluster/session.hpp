#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fsshare/cluster/world.hpp"
#include "fsshare/runner/kind.hpp"

namespace fsshare::cluster {

/// Puts the number of ranks in the place of `clients = "all"`. A sweep that has `all` loses the numbers above
/// that. Throws InputError for a scenario that clients cannot run.
[[nodiscard]] Scenario for_ranks(Scenario scenario, std::size_t ranks);

/// One rank's part in a run.
class Session {
public:
    /// Opens this rank's directories. Throws InputError.
    Session(World& world, const Scenario& scenario, const std::vector<std::string>& directories);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// For rank 0's run.
    [[nodiscard]] ExperimentMaker experiment_maker();
    /// Rank 0 calls it after its run.
    void dismiss();
    /// The other ranks do what rank 0 asks until then.
    void follow();

private:
    struct Clients;

    World& world_;
    std::unique_ptr<Clients> clients_;
};

}  // namespace fsshare::cluster
