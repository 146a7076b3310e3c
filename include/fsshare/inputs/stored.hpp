#pragma once

#include <optional>
#include <string>

#include "fsshare/layout/snapshot.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// What `report` and `compare` are given: exactly one of the two.
struct Stored {
    std::optional<Report> report;
    std::optional<Snapshot> snapshot;
    /// Lines of a result could not be read.
    bool damaged = false;
};

/// A result, a report or a snapshot; or else the published table of that name. Throws InputError.
[[nodiscard]] Stored read_stored(const std::string& path_or_name);

}  // namespace fsshare
