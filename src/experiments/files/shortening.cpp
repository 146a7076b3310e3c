#include "shortening.hpp"

#include <algorithm>

namespace fsshare::files {
namespace {

constexpr Bytes smallest_shortened_file = 256_KiB;
/// O_DIRECT asks no more anywhere.
constexpr Bytes any_alignment = 64_KiB;

std::optional<Workload> with_smaller_files(Workload workload, std::uint64_t divisor, Bytes least) {
    if (divisor == 1) return workload;
    const Bytes size = workload.get<Bytes>("file_size") / divisor;
    if (size < std::max(least, smallest_shortened_file)) return std::nullopt;
    workload.set("file_size", size - size % any_alignment);
    return workload;
}

}  // namespace

std::optional<Workload> shortened(const Workload& workload, std::uint64_t divisor) {
    // With a single turn to a file, nothing would be interleaved, and no step of a remedy repeated.
    Bytes turn;
    for (const char* key : {"read_block", "write_block", "prefetch", "preallocate"})
        turn = std::max(turn, workload.known<Bytes>(key).value_or(Bytes{0}));
    return with_smaller_files(workload, divisor, turn * 2);
}

std::optional<Workload> sample_of(const Workload& workload, std::uint64_t divisor) {
    std::optional<Workload> sample = with_smaller_files(workload, divisor, {});
    if (!sample) return sample;
    sample->set("age", std::int64_t{0});
    sample->set("fill", Share{});
    return sample;
}

}  // namespace fsshare::files
