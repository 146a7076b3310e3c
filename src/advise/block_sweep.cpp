#include "block_sweep.hpp"
#include "fsshare/experiments/common/storage_report.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <set>

namespace fsshare {
namespace {

/// The kernel never reads less than a page.
constexpr Bytes smallest_block = 4_KiB;

/// How often the device switches between files. Readahead makes a turn at least that long, whatever the
/// block.
double switches_of(const ArmReport& report, const Host& host) {
    const Workload& arm = report.workload;
    const double files = arm.number("files").value_or(1);
    if (arm.known<std::string>("read") == "separate") return files - 1;
    const auto direct = arm.known<std::string>("direct");
    const double of_device = host.device ? host.device->readahead.value_or(Bytes{0}).real() : 0;
    const double readahead = direct == "read" || direct == "both"
                                 ? 0
                                 : report.figures.number("volume.readahead").value_or(of_device);
    const double turn = std::max(arm.number("read_block").value_or(1), readahead);
    return files * std::ceil(arm.number("file_size").value_or(0) / turn) - 1;
}

/// Smaller blocks also make more calls, whose cost is the processor's.
bool has_whole_calls(const BlockCost& cost) {
    return cost.block >= cost.cell.variant.workload.known<Bytes>("io_size");
}

}  // namespace

std::vector<Bytes> blocks_to_try(Bytes file_size) {
    // With a single block to a file, nothing would be interleaved.
    const Bytes largest{std::bit_floor(file_size.count / 2)};
    std::set<Bytes> blocks{smallest_block};
    for (const Bytes block : {32_KiB, 256_KiB, largest / 16, largest / 4, largest}) {
        if (block > smallest_block && block <= largest) blocks.insert(block);
    }
    return {blocks.begin(), blocks.end()};
}

std::vector<BlockCost> block_costs(std::span<const Report> sweeps) {
    std::vector<BlockCost> costs;
    for (const Report& sweep : sweeps) {
        if (std::ranges::count(storage_of(sweep).speed_changes, Phase::read, &SpeedChange::phase) > 0) {
            for (BlockCost& earlier : costs) earlier.cell.flags.emplace_back(earlier_speed_flag);
        }
        for (const CellReport& cell : sweep.tables.front().cells) {
            if (cell.estimate && !cell.control) {
                costs.push_back(
                    {.block = cell.variant.workload.get<Bytes>("read_block"), .cell = cell, .modelled = {}});
            }
        }
    }
    std::ranges::sort(costs, {}, &BlockCost::block);
    return costs;
}

std::optional<Bytes> smallest_good_block(std::span<const Report> sweeps) {
    const std::vector<BlockCost> costs = block_costs(sweeps);
    std::optional<Bytes> smallest;
    for (const BlockCost& cost : std::views::reverse(costs)) {
        const RatioEstimate estimate = cost.cell.estimate.value_or(RatioEstimate{});
        if (estimate.ratio <= 1 + bearable_cost) smallest = cost.block;
        if (estimate.interval && estimate.interval->low > 1 + bearable_cost) break;
    }
    return smallest;
}

std::vector<Bytes> blocks_to_add(std::span<const Report> sweeps) {
    const std::vector<BlockCost> costs = block_costs(sweeps);
    std::vector<Bytes> blocks;
    for (Bytes block = smallest_good_block(sweeps).value_or(Bytes{0}) / 2;
         block >= smallest_block && std::ranges::count(costs, block, &BlockCost::block) == 0;
         block = block / 2) {
        blocks.push_back(block);
    }
    return blocks;
}

std::optional<FittedModel> fit_model(std::vector<BlockCost>& blocks, const Host& host) {
    // A point is an arm's mean, as rounds of one arm share that arm's misfit. Cells share their baseline.
    std::set<std::pair<double, double>> points;
    // Small blocks may have had smaller files, so every arm is scaled to the largest.
    const auto bytes_of = [](const ArmReport& arm) {
        return arm.workload.number("files").value_or(0) * arm.workload.number("file_size").value_or(0);
    };
    double bytes = 0;
    for (const BlockCost& cost : blocks) bytes = std::max(bytes, bytes_of(cost.cell.variant));
    const auto scaled_switches = [&](const ArmReport& arm) {
        return switches_of(arm, host) * bytes / bytes_of(arm);
    };
    std::set<double> baselines;
    for (const BlockCost& cost : blocks) {
        if (!has_whole_calls(cost) || std::ranges::count(cost.cell.flags, earlier_speed_flag) > 0) continue;
        const CellReport& cell = cost.cell;
        for (const ArmReport* arm : {&cell.baseline, &cell.variant}) {
            if (arm == &cell.baseline && !baselines.emplace(bytes_of(*arm)).second) continue;
            points.emplace(scaled_switches(*arm), typical_value_of(*arm, cell) * bytes / bytes_of(*arm));
        }
    }
    if (points.size() < 3 || points.begin()->first == points.rbegin()->first) return std::nullopt;
    std::vector<double> switches;
    std::vector<double> times;
    for (const auto& [count, time] : points) {
        switches.push_back(count);
        times.push_back(time);
    }

    Line line = fit_line(switches, times);
    const double half = student_t(static_cast<double>(points.size() - 2)) * line.slope_error;
    FittedModel model{.switch_interval = {.low = line.slope - half, .high = line.slope + half}};
    if (line.slope < 0) line = {.intercept = mean(times), .slope = 0, .slope_error = 0};
    if (line.intercept <= 0) return std::nullopt;
    model.switch_time = Seconds(line.slope);
    model.bytes_per_second = bytes / line.intercept;

    const auto time_for = [&line](double count) { return line.intercept + line.slope * count; };
    for (const auto& [count, time] : points) {
        model.largest_error = std::max(model.largest_error, std::abs(time_for(count) / time - 1));
    }
    for (BlockCost& cost : blocks) {
        cost.modelled =
            time_for(scaled_switches(cost.cell.variant)) / time_for(scaled_switches(cost.cell.baseline));
    }
    return model;
}

}  // namespace fsshare
