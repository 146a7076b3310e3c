#include "fsshare/experiments/files/workload.hpp"

#include <fcntl.h>
#include <fmt/format.h>

namespace fsshare::files {
namespace {

Pattern pattern_of(const Workload& workload, const std::string& phase) {
    return {
        .files = static_cast<std::uint32_t>(workload.get<std::int64_t>("files")),
        .file_size = workload.get<Bytes>("file_size"),
        .block = workload.get<Bytes>(phase + "_block"),
        .call = workload.get<Bytes>("io_size"),
        .sharing = workload.get<std::string>(phase) == "separate" ? Sharing::separate : Sharing::interleaved};
}

std::string identity_of(const Pattern& pattern) {
    // The binding stops compiling when a member is added, which must then join the identity.
    const auto& [files, file_size, block, call, sharing, access, flush] = pattern;
    return fmt::format("{} {} {} {} {} {} {}", files, file_size.count, block.count, call.count,
                       static_cast<int>(sharing), static_cast<int>(access), flush);
}

}  // namespace

WritePhase write_phase(const Workload& workload) {
    const auto& sync = workload.get<std::string>("sync");
    Pattern pattern = pattern_of(workload, "write");
    pattern.flush_each_block = sync == "fdatasync";
    WritePhase phase{.pattern = simplest_form(pattern)};
    if (sync == "o_sync") phase.open_flags = O_SYNC;
    if (sync == "o_dsync") phase.open_flags = O_DSYNC;
    return phase;
}

ReadPhase read_phase(const Workload& workload) {
    const auto& cache = workload.get<std::string>("cache");
    Pattern pattern = pattern_of(workload, "read");
    if (workload.get<std::string>("read_access") == "random") pattern.access = Access::random;
    ReadPhase phase{.pattern = simplest_form(pattern)};
    if (cache == "drop") phase.cache = Cache::drop;
    if (cache == "warm") phase.cache = Cache::warm;
    return phase;
}

std::string identity_of(const WritePhase& phase) {
    const auto& [pattern, open_flags] = phase;
    return fmt::format("{} {}", identity_of(pattern), open_flags);
}

std::string identity_of(const ReadPhase& phase) {
    const auto& [pattern, cache] = phase;
    return fmt::format("{} {}", identity_of(pattern), static_cast<int>(cache));
}

}  // namespace fsshare::files
