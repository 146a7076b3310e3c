#pragma once

#include "fsshare/report/rules.hpp"

namespace fsshare {

/// The share of the data that may be on the wrong side of the cache.
constexpr double cache_tolerance = 0.01;
/// A little more than a scheduler's time slice.
constexpr Seconds shortest_trial{0.005};

/// What a kind that uses storage can tell about one of its trials, and what it advises.
struct StorageWitness {
    /// Of data that was meant to be cold: the share that stayed in memory, and the share that storage is
    /// known to have delivered, or else 1.
    double (*share_cached)(const Measurement& trial);
    double (*share_delivered)(const Measurement& trial, const Host& host);
    /// Cold reads are the very thing that it times.
    bool is_spoiled_unless_cold;
    const char* to_get_cold;
    bool (*is_unproven)(const Measurement& trial, const Host& host);
    std::string (*why_unproven)(const Measurement& trial, const Host& host);
    /// What the disk moved for others, if that is more than is allowed; and for the trial.
    double (*foreign_bytes)(const Measurement& trial, const Host& host);
    double (*own_bytes)(const Measurement& trial);
    const char* about_others;
    const char* to_take_longer;
};

/// `not_cold`, `cold_unproven`, `not_quiet`, `foreign_io` and `too_short`.
[[nodiscard]] std::vector<TrialWarning> storage_checks(const StorageWitness& witness);

}  // namespace fsshare
