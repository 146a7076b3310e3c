#pragma once

#include <map>
#include <optional>

#include "fsshare/host/activity.hpp"
#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "measurements.hpp"

namespace fsshare::commands {

/// Runs the trials of the workloads that share one `setup`.
class CommandRunner final : public Fixture {
public:
    CommandRunner(const Place& place, const Texts& counters, Workload workload, ColdStart& cold_start);

    std::vector<Measurement> build(bool timed, Seed seed) override;
    std::vector<Measurement> act(const Workload& workload, Seed seed) override;
    [[nodiscard]] Fields inspect() const override { return {}; }
    std::string keep() override { return "nothing, as the commands' files are their own"; }

private:
    [[nodiscard]] Order order_for(const std::string& command, const Workload& workload) const;
    void run_untimed(const char* key, const Workload& workload) const;
    /// Prepares, makes the paths cold, and starts all orders at one moment.
    [[nodiscard]] Start start(std::vector<Order> orders, const Workload& workload) const;
    [[nodiscard]] Start start_together(const Workload& workload, const Texts& prefix,
                                       const BandwidthLimit* limit) const;
    [[nodiscard]] Bytes bandwidth_for(const Workload& workload);

    const Place& place_;
    const Texts& counters_;
    Workload workload_;
    ColdStart& cold_start_;
    DeviceMonitor monitor_;
    std::optional<ScratchFiles> scratch_;
    /// The limits that were chosen, by work.
    std::map<std::string, Bytes> bandwidths_;
};

}  // namespace fsshare::commands
