#pragma once

#include <sstream>

#include "disk.hpp"
#include "workbench.hpp"

namespace fsshare::test {

/// A modelled hard disk with a small cache of its own.
class CachedDisk : public Disk {
public:
    static constexpr Bytes cache = 24_MiB;
    static constexpr Seconds seek{0.003};

    CachedDisk()
        : Disk({.mebibytes = 800,
                .modelled = true,
                .seek_microseconds = 3000,
                .megabytes_per_second = 400,
                .traits = {"cache=24"}}) {}

    /// Of the requests during a result's timings of that measure, by the disk's own log.
    [[nodiscard]] double share_of_hits_in(const std::string& result,
                                          const std::string& measure = "read") const {
        std::vector<std::pair<double, double>> timings;
        std::istringstream records(read_file(result));
        for (std::string line; std::getline(records, line);) {
            const Json record = Json::parse(line);
            if (record.value("record", "") != "trial" || !record["measures"].contains(measure)) continue;
            const Json& timing = record["measures"][measure];
            const double began = timing["readings"]["began"];
            timings.emplace_back(began, began + timing["seconds"].get<double>());
        }
        double requests = 0;
        double hits = 0;
        std::istringstream charges(read_file(log()));
        for (double ended = 0, unused = 0, hit = 0; charges >> ended >> unused >> unused >> unused >> hit;) {
            if (std::ranges::none_of(timings, [ended](const auto& timing) {
                    return timing.first < ended && ended <= timing.second;
                }))
                continue;
            requests += 1;
            hits += hit;
        }
        REQUIRE(requests > 0);
        return hits / requests;
    }
};

}  // namespace fsshare::test
