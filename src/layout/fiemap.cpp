#include "fsshare/layout/fiemap.hpp"

#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/fsmap.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {
namespace {

constexpr std::uint32_t records_per_call = 1024;
constexpr Bytes largest_likely_whole = 1_MiB;

/// Room for a header and its records, aligned for both.
template <typename Header, typename Record>
std::vector<std::uint64_t> new_request() {
    return std::vector<std::uint64_t>((sizeof(Header) + records_per_call * sizeof(Record)) /
                                      sizeof(std::uint64_t));
}

Extent extent_of(const fiemap_extent& record) {
    const auto has = [&record](std::uint32_t flags) { return (record.fe_flags & flags) != 0; };
    Extent extent{
        .logical = {record.fe_logical}, .physical = {record.fe_physical}, .length = {record.fe_length}};
    if (has(FIEMAP_EXTENT_UNWRITTEN)) extent.flags |= Extent::unwritten;
    if (has(FIEMAP_EXTENT_SHARED)) extent.flags |= Extent::shared;
    if (has(FIEMAP_EXTENT_DATA_INLINE)) extent.flags |= Extent::inline_data;
    // Encrypted data is called encoded too, but its length on disk is true.
    if (has(FIEMAP_EXTENT_ENCODED) && !has(FIEMAP_EXTENT_DATA_ENCRYPTED)) extent.flags |= Extent::encoded;
    if (has(FIEMAP_EXTENT_UNKNOWN | FIEMAP_EXTENT_DELALLOC)) extent.flags |= Extent::unplaced;
    if (!extent.has_address()) extent.physical = {};
    return extent;
}

}  // namespace

FiemapReader::FiemapReader(bool sync) : sync_(sync), request_(new_request<fiemap, fiemap_extent>()) {}

int FiemapReader::ask(int descriptor, Bytes start, Bytes length, std::uint32_t records) {
    auto* request = reinterpret_cast<fiemap*>(request_.data());
    while (true) {
        std::memset(request, 0, sizeof(fiemap));
        request->fm_start = start.count;
        request->fm_length = length.count;
        request->fm_flags = sync_ ? FIEMAP_FLAG_SYNC : 0;
        request->fm_extent_count = records;
        if (::ioctl(descriptor, FS_IOC_FIEMAP, request) == 0) return 0;
        if (errno != EINTR) return errno;
    }
}

int FiemapReader::read(int descriptor, const std::function<void(const Extent&)>& take, Bytes allocated) {
    const auto* request = reinterpret_cast<const fiemap*>(request_.data());
    if (allocated > Bytes{0} && allocated <= largest_likely_whole && !sync_) {
        // Most files are one extent from their start. Any other answer is dropped, and asked for in full.
        const fiemap_extent& first = request->fm_extents[0];
        if (ask(descriptor, Bytes{0}, allocated, 1) == 0 && request->fm_mapped_extents == 1 &&
            first.fe_logical == 0 && first.fe_length == allocated.count &&
            (first.fe_flags | FIEMAP_EXTENT_LAST) == FIEMAP_EXTENT_LAST) {
            take(extent_of(first));
            return 0;
        }
    }
    return read_part(descriptor, take, Bytes{0}, Bytes::max());
}

std::vector<Extent> FiemapReader::extents_of(const File& file, Bytes from, Bytes to) {
    std::vector<Extent> extents;
    const auto take = [&extents, to](Extent extent) {
        if (extent.logical >= to) return;
        extent.length = std::min(extent.length, to - extent.logical);
        append_joined(extents, extent);
    };
    if (const int error = read_part(file.descriptor(), take, from, to))
        throw SystemError(error, "cannot find the blocks of " + file.name());
    return extents;
}

int FiemapReader::read_part(int descriptor, const std::function<void(const Extent&)>& take, Bytes from,
                            Bytes to) {
    const auto* request = reinterpret_cast<const fiemap*>(request_.data());
    Bytes done = from;
    while (done < to) {
        if (const int error = ask(descriptor, done, to - done, records_per_call)) return error;
        const Bytes start = done;
        for (const fiemap_extent& record : std::span(&request->fm_extents[0], request->fm_mapped_extents)) {
            Extent extent = extent_of(record);
            // A file that changes between two calls can give a record that overlaps the last.
            if (extent.logical_end() > done) {
                const Bytes overlap = std::max(done, extent.logical) - extent.logical;
                extent.logical += overlap;
                extent.length = extent.length - overlap;
                if (extent.has_address()) extent.physical += overlap;
                take(extent);
                done = extent.logical_end();
            }
            if ((record.fe_flags & FIEMAP_EXTENT_LAST) != 0) return 0;
        }
        if (done == start) break;
    }
    return 0;
}

bool FiemapReader::is_unsupported(int error) {
    return error == EOPNOTSUPP || error == ENOTTY || error == ENOSYS;
}

std::optional<FreeSpace> read_free_space(const File& file) {
    std::vector<std::uint64_t> request = new_request<fsmap_head, fsmap>();
    auto* head = reinterpret_cast<fsmap_head*>(request.data());
    // Only the data device: XFS may also have a log device and a real-time device.
    const auto device = static_cast<std::uint32_t>(file.status().st_dev);
    head->fmh_count = records_per_call;
    head->fmh_keys[0].fmr_device = device;
    head->fmh_keys[1] = {.fmr_device = device,
                         .fmr_flags = ~0U,
                         .fmr_physical = ~0ULL,
                         .fmr_owner = ~0ULL,
                         .fmr_offset = ~0ULL,
                         .fmr_length = 0,
                         .fmr_reserved = {}};
    FreeSpace free;
    Bytes run;
    Bytes run_end;
    while (true) {
        if (::ioctl(file.descriptor(), FS_IOC_GETFSMAP, head) != 0) return std::nullopt;
        const std::span<const fsmap> records(&head->fmh_recs[0], head->fmh_entries);
        for (const fsmap& record : records) {
            if ((record.fmr_flags & FMR_OF_SPECIAL_OWNER) == 0 || record.fmr_owner != FMR_OWN_FREE) continue;
            if (Bytes{record.fmr_physical} != run_end) free.add_run(std::exchange(run, Bytes{0}));
            run += Bytes{record.fmr_length};
            run_end = {record.fmr_physical + record.fmr_length};
        }
        if (records.empty() || (records.back().fmr_flags & FMR_OF_LAST) != 0) break;
        head->fmh_keys[0] = records.back();
    }
    free.add_run(run);
    return free;
}

}  // namespace fsshare
