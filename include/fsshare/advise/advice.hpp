#pragma once

#include "fsshare/report/report.hpp"

namespace fsshare {

/// time = bytes ÷ speed + switches × cost, fitted to the reads of a block sweep.
struct FittedModel {
    Seconds switch_time{};
    /// 95%.
    Interval switch_interval{};
    double bytes_per_second = 0;
    /// How far the model is from the arm that it fits worst, as a share.
    double largest_error = 0;

    [[nodiscard]] bool switches_cost() const { return switch_interval.low > 0; }
};

struct BlockCost {
    Bytes block;
    CellReport cell;
    /// The slowdown that the model gives.
    std::optional<double> modelled;
};

struct Remedy {
    /// For scripts: the key that was changed.
    std::string name;
    /// `Read in blocks of 4 MiB`.
    std::string action;
    /// The call or command.
    std::string how;
    /// What became faster or slower: `read` or `write`.
    std::string measure;
    /// Whether it changes how files are written.
    bool for_writers = false;
    /// The variant has the remedy.
    CellReport cell;
    /// The same remedy in the other measure, if it surely costs there.
    std::optional<CellReport> price = {};
};

/// What `fsshare advise` shows.
struct Advice {
    Host host;
    std::optional<FittedModel> model = {};
    /// By size.
    std::vector<BlockCost> blocks = {};
    std::optional<Bytes> smallest_read_block = {};
    /// By gain; those that could not be measured come last.
    std::vector<Remedy> remedies = {};
    std::vector<std::string> findings = {};
    std::vector<Note> warnings = {};
    DiskCache disk_cache = {};
    std::vector<SpeedChange> speed_changes = {};
};

/// The most that interleaving may cost at the smallest good block.
constexpr double bearable_cost = 0.1;

// A sweep is a report whose cells compare interleaved with separate reading, by `read_block`.

/// A first, coarse sweep for files of this size.
[[nodiscard]] std::vector<Bytes> blocks_to_try(Bytes file_size);
/// The powers of two that would pin the smallest good block down.
[[nodiscard]] std::vector<Bytes> blocks_to_add(std::span<const Report> sweeps);
/// The smallest that costs no more than is bearable, unless a larger one surely does.
[[nodiscard]] std::optional<Bytes> smallest_good_block(std::span<const Report> sweeps);

/// Each cell of `remedies` tries one key against the same workload without it.
[[nodiscard]] Advice advise(std::span<const Report> sweeps, std::span<const Report> remedies,
                            std::vector<SpeedChange> speed_changes = {});

/// The options that give the model to `layout`.
[[nodiscard]] std::string layout_options_for(const FittedModel& model);

}  // namespace fsshare
