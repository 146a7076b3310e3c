#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fsshare/experiments/files/target.hpp"
#include "fsshare/io/company.hpp"
#include "fsshare/io/transfer.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/os/usage.hpp"
#include "fsshare/result/measurement.hpp"

namespace fsshare::files {

/// Times a phase, and reads the kernel's counters just outside that time. Make it before any thread that it
/// should count.
class TimedWindow {
public:
    /// A `company` works from `start` to `stop`; one with a rate gets going first.
    TimedWindow(const Target& target, Direction direction, Company* company = nullptr);

    /// `last` and `first` run as close to the timing as can be, but outside it.
    void start(const std::function<void()>& last = {});
    /// Notes the time so far, and only what is quick to read, as the clock runs on.
    void lap();
    void stop(const std::function<void()>& first = {});

    // After `stop`, each gives its stretch of time with `readings` and the window's own.
    [[nodiscard]] Measurement whole(const char* measure, Fields readings) const;
    [[nodiscard]] Measurement until_lap(const char* measure, Fields readings) const;

private:
    /// What the kernel has counted up to one moment.
    struct Moment {
        Seconds time{};
        Usage usage;
        std::vector<std::optional<double>> counts;
        std::optional<DeviceActivity> device;
        /// With its other partitions and volumes, which share the head.
        std::optional<DeviceActivity> disk;
        std::optional<Bytes> from_storage;
        std::optional<std::int64_t> migrations;
        CompanyTally company;
    };

    void lead_in();
    void read_traffic(Moment& moment) const;
    void add_company(Fields& readings, const Moment& end) const;
    [[nodiscard]] Measurement until(const Moment& end, const char* measure, Fields readings) const;

    const Target& target_;
    Direction direction_;
    Company* company_;
    CounterGroup counters_;
    std::optional<MigrationCount> migrations_;
    Stopwatch watch_;
    Moment start_;
    Moment lap_;
    Moment end_;
    CompanyTally company_before_;
    /// Taken after the disk's counters, so that it has all that those have.
    CompanyTally company_in_all_;
    Bytes company_from_storage_;
};

}  // namespace fsshare::files
