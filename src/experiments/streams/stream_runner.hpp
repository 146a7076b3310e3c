#pragma once

#include "stores.hpp"
#include "workload.hpp"

namespace fsshare::streams {

/// What a fixture may use.
struct Ground {
    const Place& place;
    Experiment& experiment;
    Seconds stall;
    /// For all its files.
    Bytes room;
};

/// What the readers of a load with a rate need in a trial of the usual length; 0 for one without.
[[nodiscard]] Bytes data_for_rates(const Load& load, Seconds stall);

/// `own_files` is null where it makes test files. It and the ground's parts must outlive the fixture.
[[nodiscard]] std::unique_ptr<Fixture> make_stream_runner(const Ground& ground, const Workload& workload,
                                                          Store* own_files);

}  // namespace fsshare::streams
