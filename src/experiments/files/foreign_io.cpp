#include "foreign_io.hpp"

#include <algorithm>

#include "fsshare/experiments/files/readings.hpp"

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
    const bool journals = host.mount && (host.mount->type.starts_with("ext") || host.mount->type == "xfs");
    return journals ? 64_KiB : 512_KiB;
}

double copies_on(const Host& host) {
    const bool through_journal = host.mount && host.mount->options.find("data=journal") != std::string::npos;
    return (through_journal ? 2.0 : 1.0) * (host.device ? host.device->copies : 1);
}

}  // namespace

std::optional<Bytes> foreign_bytes(const Measurement& trial, const Host& host) {
    const Fields& readings = trial.readings;
    const auto disk_read = readings.number(reading::disk_read);
    const auto disk_written = readings.number(reading::disk_written);
    if (!disk_read || !disk_written) return std::nullopt;

    const double moved = readings.number(reading::bytes).value_or(0);
    const auto flushes = readings.number(reading::flushes);
    // Without the kernel's count of our own reads, readahead cannot be told from a stranger.
    const double others_read =
        *disk_read - readings.number(reading::storage).value_or(flushes ? 0 : *disk_read);
    const double others_written = *disk_written - (flushes ? moved * copies_on(host) : 0);

    const double may_read =
        (flushes ? read_beside_a_write : read_beside_a_read).real() + moved * share_for_metadata;
    const double may_write =
        flushes ? written_beside_a_write.real() +
                      (moved * share_for_write_metadata + *flushes * written_for_a_flush(host).real()) *
                          copies_on(host)
                : written_beside_a_read.real() + moved * share_for_metadata;
    const double excess =
        (others_read > may_read ? others_read : 0) + (others_written > may_write ? others_written : 0);
    if (excess <= 0) return std::nullopt;
    return Bytes{static_cast<std::uint64_t>(std::min(excess, 0x1p63))};
}

}  // namespace fsshare::files
