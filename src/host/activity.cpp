#include "fsshare/host/activity.hpp"

#include "fsshare/os/clock.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

// Columns of the file `stat`; older kernels lack the last two.
enum Column : std::uint8_t {
    reads = 0,
    sectors_read = 2,
    writes = 4,
    sectors_written = 6,
    in_flight = 8,
    discards = 11,
    flushes = 15
};
constexpr Seconds poll_interval{0.005};

std::optional<DeviceActivity> sum_of(const std::vector<std::string>& nodes) {
    if (nodes.empty()) return std::nullopt;
    DeviceActivity sum;
    for (const std::string& node : nodes) {
        std::vector<std::uint64_t> row = read_numbers(node + "/stat");
        if (row.size() <= in_flight) return std::nullopt;
        row.resize(flushes + 1);
        sum.reads += row[reads];
        sum.writes += row[writes];
        sum.others += row[discards] + row[flushes];
        sum.in_flight += row[in_flight];
        sum.read += sector * row[sectors_read];
        sum.written += sector * row[sectors_written];
    }
    return sum;
}

}  // namespace

DeviceMonitor::DeviceMonitor(const std::optional<Device>& device)
    : stack_(device ? stack_under(device->nodes) : DeviceStack{}) {}

DeviceMonitor::DeviceMonitor(const Device& loop, const std::optional<Device>& below) : DeviceMonitor(below) {
    stack_.own = stack_under(loop.nodes).own;
    stack_.down_to_disks.insert(stack_.down_to_disks.end(), stack_.own.begin(), stack_.own.end());
    stack_.surely_counts = true;
}

std::optional<DeviceActivity> DeviceMonitor::activity() const {
    return sum_of(stack_.own);
}

std::optional<DeviceActivity> DeviceMonitor::disk_activity() const {
    return sum_of(stack_.with_neighbours);
}

std::optional<bool> DeviceMonitor::wait_until_quiet(Seconds window, Seconds patience) const {
    const Stopwatch waiting;
    Stopwatch quiet;
    std::optional<DeviceActivity> last = sum_of(stack_.down_to_disks);
    while (last) {
        pause_for(poll_interval);
        const std::optional<DeviceActivity> now = sum_of(stack_.down_to_disks);
        if (now != last || last->in_flight > 0) {
            if (waiting.elapsed() >= patience) return false;
            quiet = {};
        } else if (quiet.elapsed() >= window) {
            return true;
        }
        last = now;
    }
    return std::nullopt;
}

}  // namespace fsshare
