#pragma once

#include <map>
#include <optional>

#include "fsshare/host/activity.hpp"
#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "limit_search.hpp"
#include "measurements.hpp"
#include "server.hpp"
#include "work_folder.hpp"

namespace fsshare::commands {

/// What all of an execution's runners share, and what they have learnt.
struct Shared {
    Experiment& experiment;
    Texts counters;
    /// For each search for a limit.
    Seconds search_time;
    /// The workloads of all trials.
    std::vector<Workload> actions = {};
    /// By their work.
    std::map<std::string, FoundLimit> limits = {};
    /// By the line of company and its variables.
    std::map<std::string, StartUp> start_ups = {};
};

/// Runs the trials of the workloads that share one setup.
class CommandRunner final : public Fixture {
public:
    /// `volume` is null unless `place` is a new file system.
    CommandRunner(const Place& place, const ImageVolume* volume, Workload workload, Shared& shared);

    std::vector<Measurement> build(bool timed, Seed seed) override;
    std::vector<Measurement> act(const Workload& workload, Seed seed) override;
    [[nodiscard]] Fields inspect() const override { return {}; }
    std::string keep() override;

private:
    /// How the company, or else every command but the first, is held back.
    struct Restraint {
        Texts prefix;
        const BandwidthLimit* limit;
        /// The limit ends with the first command, as nothing after that is looked at.
        bool is_of_a_search;
    };

    [[nodiscard]] Order order_for(const std::string& command, const Workload& workload) const;
    [[nodiscard]] Order timed_order(std::size_t index, const Workload& workload) const;
    /// Returns the programs that they left idle.
    std::string run_untimed(const char* key,
                            const Workload& workload) const;  // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] std::vector<Order> company_orders(const Workload& workload) const;
    void start_server();
    /// Empties the folder, prepares, and makes the paths cold.
    [[nodiscard]] Start prepare(const Workload& workload) const;
    [[nodiscard]] Start start(const std::vector<Order>& orders, const Workload& workload,
                              const Restraint& restraint = {});
    void time(Start& start, const std::vector<Order>& orders, const Restraint& restraint);
    [[nodiscard]] Start start_together(const Workload& workload, const Restraint& restraint);
    [[nodiscard]] Start start_with_limit(const Workload& workload);
    [[nodiscard]] FoundLimit search_limit(const Workload& workload);
    [[nodiscard]] const Device& disk() const;

    const Place& place_;
    const ImageVolume* volume_;
    Workload workload_;
    Shared& shared_;
    DeviceMonitor monitor_;
    /// In the order in which they depend on each other.
    std::optional<ScratchFiles> scratch_;
    std::optional<WorkFolder> folder_;
    std::optional<Server> server_;
};

}  // namespace fsshare::commands
