#pragma once

#include "stream_runner.hpp"

namespace fsshare::streams {

/// Its threads start with the first trial and never pause. Each trial watches them for one interval of a run
/// that lasts `duration`.
[[nodiscard]] std::unique_ptr<Fixture> make_sustained_work(const Ground& ground, const Workload& workload,
                                                           Seconds duration);

}  // namespace fsshare::streams
