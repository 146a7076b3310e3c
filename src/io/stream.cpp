#include "stream.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/os/mapping.hpp"

namespace fsshare {

Stream::Stream(const Job& job, std::optional<std::uint32_t> only, const std::atomic<bool>& abandoned,
               Pacer* pacer)
    : job_(job),
      only_(only),
      first_file_(only.value_or(0)),
      files_(only ? job.files.subspan(*only, 1) : job.files),
      order_(job.pattern, job.seed, only),
      abandoned_(abandoned),
      pacer_(pacer) {
    if (job.method.step == Bytes{0}) return;
    if (writes() && job.pattern.access != Access::sequential) {
        allocated_.resize(files_.size() * units_covering(job.pattern.file_size, job.method.step));
    } else {
        reached_.resize(files_.size());
    }
}

void Stream::allocate(const Call& call, Bytes from, Bytes to) const {
    const Bytes start = job_.slice.of(from);
    file_of(call).allocate(start, job_.slice.of(to - Bytes{1}) + Bytes{1} - start);
}

void Stream::allocate_steps_of(const Call& call) {
    const Bytes step = job_.method.step;
    const std::size_t first_of_file = allocated_.size() / files_.size() * slot_of(call);
    for (Bytes at = call.offset - call.offset % step; at < call.offset + call.size; at += step) {
        const std::size_t index = first_of_file + at.count / step.count;
        if (!allocated_[index]) allocate(call, at, std::min(at + step, job_.pattern.file_size));
        allocated_[index] = true;
    }
}

void Stream::reach_past(const Call& call) {
    Bytes& reached = reached_[slot_of(call)];
    const Bytes target =
        std::min(round_up(call.offset + call.size, job_.method.step), job_.pattern.file_size);
    if (writes()) {
        allocate(call, reached, target);
    } else {
        for (Bytes at = reached; at < target; at += job_.prefetch_part) {
            stop_if_asked();
            file_of(call).advise(POSIX_FADV_WILLNEED, job_.slice.of(at),
                                 std::min(job_.prefetch_part, target - at));
        }
    }
    reached = target;
}

void Stream::check(const Call& call, const std::byte* buffer) const {
    if (const auto wrong = job_.data->first_difference({buffer, call.size.count},
                                                       job_.slice.first_file + call.file, offset_of(call))) {
        throw WrongData(
            fmt::format("{} has a wrong byte at offset {}: the storage did not return what was written",
                        file_of(call).name(), wrong->count));
    }
}

void Stream::fail(const Call& call, Bytes done, int error) const {
    const std::string what = fmt::format("cannot {} {} at offset {}", writes() ? "write" : "read",
                                         file_of(call).name(), (offset_of(call) + done).count);
    if (error == 0 && !writes())
        throw std::runtime_error(what + ": the file ends there, although more was written");
    throw SystemError(error != 0 ? error : ENODATA, what);
}

void Stream::report(TransferOutcome& outcome, LatencyHistogram& latencies) const {
    outcome.moved += moved_;
    latencies.add(latencies_.stored());
    // Little's law: the calls' times add up to the depth times the time that passed.
    const auto active = static_cast<double>(active_.count());
    outcome.depth += active > 0 ? static_cast<double>(busy_.count()) / active : 1;
    outcome.submitted_switches += std::max<std::uint64_t>(submitted_.runs, 1) - 1;
    outcome.completed_switches += std::max<std::uint64_t>(completed_.runs, 1) - 1;
}

Bytes buffer_stride(const Pattern& pattern) {
    return round_up(pattern.call, page_size());
}

}  // namespace fsshare
