#include "foreign_io.hpp"

#include <algorithm>

#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/host/file_system_type.hpp"

namespace fsshare::files {
namespace {

// The allowances. docs/method.md states them.
constexpr double share_for_metadata = 0.005;
constexpr Bytes read_beside_a_read = 64_KiB;
constexpr Bytes written_beside_a_read = 256_KiB;
constexpr Bytes read_beside_a_write = 320_KiB;
constexpr Bytes written_beside_a_write = 4_MiB;
constexpr double share_for_write_metadata = 0.05;

/// btrfs writes its log tree twice over and then its superblock; a journal takes a few blocks.
Bytes written_for_a_flush(const Host& host) {
    const bool journals = host.mount && type_named(host.mount->type).is(FileSystemType::flushes_cheaply);
    return journals ? 64_KiB : 512_KiB;
}

double copies_on(const Host& host) {
    const bool through_journal = host.mount && host.mount->options.find("data=journal") != std::string::npos;
    return (through_journal ? 2.0 : 1.0) * (host.device ? host.device->copies : 1);
}

struct Traffic {
    double read = 0;
    double written = 0;
};

/// The part of the disk's traffic that the trial caused for certain.
Traffic own_traffic(const Measurement& trial, const Host& host, const Traffic& disk) {
    const Fields& readings = trial.readings;
    if (fetcher_on(host) == Fetcher::daemon) {
        // A daemon reads ahead and writes back as it likes, so only another partition or volume is surely a
        // stranger's. The device's counters for `write_calls` end before the disk's.
        if (trial.measure == measure::write_calls || readings.find(volumes::reading::volume_type) != nullptr)
            return disk;
        return {.read = readings.number(reading::device_read).value_or(disk.read),
                .written = readings.number(reading::device_written).value_or(disk.written)};
    }
    const auto of = [&readings](const char* name) { return readings.number(name).value_or(0); };
    const bool writes = readings.number(reading::flushes).has_value();
    // Without the kernel's count of our own reads, readahead cannot be told from a stranger.
    const double read =
        readings.number(reading::storage).value_or(writes ? 0 : disk.read) + of(reading::background_read);
    const double written = (writes ? of(reading::bytes) : 0) + of(reading::background_written);
    // All that a new file system asks of its image is ours, its journal too.
    return {.read = std::max(read, of(reading::image_read)),
            .written = std::max(written, of(reading::image_written)) * copies_on(host)};
}

/// How often the directory's file system had to commit for us. Nothing if we wrote nothing.
std::optional<double> own_flushes(const Fields& readings) {
    if (readings.number(reading::image_written) > 0.0)
        return readings.number(reading::image_flushes).value_or(0) + 1;
    if (readings.number(reading::background_written) > 0.0) {
        return readings.number(reading::flushes).value_or(0) +
               readings.number(reading::background_flushes).value_or(0);
    }
    return readings.number(reading::flushes);
}

}  // namespace

double foreign_bytes(const Measurement& trial, const Host& host) {
    const Fields& readings = trial.readings;
    const auto disk_read = readings.number(reading::disk_read);
    const auto disk_written = readings.number(reading::disk_written);
    if (!disk_read || !disk_written) return 0;

    const double moved =
        readings.number(reading::bytes).value_or(0) + readings.number(reading::background_bytes).value_or(0);
    const auto flushes = own_flushes(readings);
    const Traffic own = own_traffic(trial, host, {.read = *disk_read, .written = *disk_written});
    const double others_read = *disk_read - own.read;
    const double others_written = *disk_written - own.written;

    const double may_read =
        (flushes ? read_beside_a_write : read_beside_a_read).real() + moved * share_for_metadata;
    const double may_write =
        flushes ? written_beside_a_write.real() +
                      (moved * share_for_write_metadata + *flushes * written_for_a_flush(host).real()) *
                          copies_on(host)
                : written_beside_a_read.real() + moved * share_for_metadata;
    return (others_read > may_read ? others_read : 0) + (others_written > may_write ? others_written : 0);
}

}  // namespace fsshare::files
