#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/base/note.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/runner/measurement.hpp"
#include "fsshare/runner/pairing.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

/// Holds the cells as they were expanded and paired, so that a later planner cannot change an old report.
struct ResultHeader {
    std::string tool_version;
    std::string label;
    std::string started;
    Scenario scenario;
    Pairings pairings;
    Host host;
    std::vector<Note> notes;
};

struct TrialRecord {
    TrialId trial = 0;
    /// From 0; those of the warm-up are negative.
    std::int64_t round = 0;
    std::vector<Measurement> measurements;
};

/// What was found about a setup after the first trials on it, outside any timing.
struct Inspection {
    /// Those that use this setup.
    std::vector<TrialId> trials;
    /// In which it was built.
    std::int64_t round = 0;
    Fields readings;
};

struct Ending {
    /// Why the run ended early, if it did.
    std::optional<std::string> cause;
};

/// All that a result file holds.
struct Result {
    ResultHeader header;
    std::vector<TrialRecord> trials;
    std::vector<Inspection> inspections;
    /// Missing if the run was killed, or is still going.
    std::optional<Ending> ending;
    /// The last line was cut short, as by a power cut.
    bool torn = false;
    /// Numbers of other lines that could not be read.
    std::vector<std::size_t> damaged_lines;
};

}  // namespace fsshare
