#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/base/note.hpp"
#include "fsshare/doctor/check.hpp"
#include "fsshare/host/disk_cache.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/result/measurement.hpp"
#include "fsshare/result/pairing.hpp"
#include "fsshare/result/speed_states.hpp"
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
    std::vector<Check> checks = {};
};

/// How full its file system was.
[[nodiscard]] std::optional<double> share_in_use(const ResultHeader& header);

/// From 0.
using ExecutionId = std::uint32_t;

/// Opens an execution's records. One that was appended may ask for other rounds than the header.
struct ExecutionStart {
    ExecutionId execution = 0;
    std::uint64_t seed = 0;
    std::string started = {};
    std::int64_t rounds = 0;
    std::optional<double> precision = {};
    std::vector<Note> notes = {};
    /// The doctor's checks, for an execution that was appended. Those of the others are in the header.
    std::vector<Check> checks = {};
    /// The line before this one was found cut short.
    bool after_torn_line = false;
    bool is_appended = false;
    /// `precision` asked less of a large effect, and the middle pairs may give a cell's figure.
    bool sturdy = false;
    /// Pairs with a spoiled trial count for no figure.
    bool drops_spoiled = false;
    DiskCache disk_cache = {};
    /// Those of the probe.
    std::vector<SpeedSample> speeds = {};
};

struct TrialRecord {
    TrialId trial = 0;
    /// The trials of one round ran next to each other, and a cell that has both its arms among them has a
    /// pair. Rounds that count for no figure, as those of the warm-up, are negative.
    std::int64_t round = 0;
    std::vector<Measurement> measurements;
    ExecutionId execution = 0;
    /// Its own, and that of a gauge before it.
    std::vector<SpeedSample> speeds = {};
    /// Its round reads the sets of the round before once more, though its cell wants new ones.
    bool is_repeat = false;

    [[nodiscard]] const SpeedSample* own_speed() const {
        return !speeds.empty() && speeds.back().trial ? &speeds.back() : nullptr;
    }
};

/// What was found about a setup after the first trials on it, outside any timing.
struct Inspection {
    /// Those that use this setup.
    std::vector<TrialId> trials;
    /// The round in which the setup was built.
    std::int64_t round = 0;
    Fields readings;
    ExecutionId execution = 0;
};

struct ExecutionEnd {
    /// Why the execution ended early, if it did.
    std::optional<std::string> cause = {};
    ExecutionId execution = 0;
    std::vector<Note> notes = {};
};

struct Execution {
    ExecutionStart beginning;
    /// Missing if it was killed, or is still going.
    std::optional<ExecutionEnd> ending;

    [[nodiscard]] bool finished() const { return ending && !ending->cause; }
};

/// All that a result file holds.
struct Result {
    ResultHeader header;
    std::map<ExecutionId, Execution> executions;
    std::vector<TrialRecord> trials;
    std::vector<Inspection> inspections;
    /// An execution's last line was cut short, as by a power cut.
    bool torn = false;
    /// Numbers of other lines that could not be read.
    std::vector<std::size_t> damaged_lines;
};

}  // namespace fsshare
