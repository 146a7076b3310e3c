#include "supply.hpp"

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::streams {
namespace {

/// Only its owner and root may leave the time of access alone. It may have been replaced by a FIFO.
File open_portion(const Portion& portion) {
    constexpr int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int descriptor = ::open(portion.path.c_str(), flags | O_NOATIME);
    if (descriptor < 0 && errno == EPERM) descriptor = ::open(portion.path.c_str(), flags);
    if (const int number = errno; descriptor < 0 && is_out_of_descriptors(number))
        throw SystemError(number, "cannot open " + portion.path);
    return {descriptor, portion.path};
}

}  // namespace

Bytes size_of(std::span<const Portion> portions) {
    Bytes sum;
    for (const Portion& portion : portions) sum += portion.size;
    return sum;
}

void evict_portions(std::span<const Portion> portions) {
    for (const Portion& portion : portions) {
        stop_if_asked();
        const File file = open_portion(portion);
        // Dirty pages cannot be dropped.
        ::sync_file_range(file.descriptor(), 0, 0,
                          SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
        ::posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
    }
}

bool Supply::next(Passage& passage) {
    for (std::size_t misses = 0; misses <= portions_.size(); ++misses) {
        std::unique_lock lock(mutex_);
        if (portions_.empty() || (next_ >= portions_.size() && !wraps_)) return false;
        const bool has_wrapped = next_ >= portions_.size();
        const Portion& portion = portions_[next_ % portions_.size()];
        passage.start = portion.start + done_;
        // A scrap at the end would cost a seek of its own.
        passage.size = portion.size - done_ < longest_ + longest_ / 2 ? portion.size - done_ : longest_;
        done_ += passage.size;
        if (done_ == portion.size) std::tie(next_, done_) = std::pair(next_ + 1, Bytes{0});
        lock.unlock();

        passage.file = open_portion(portion);
        if (passage.file.descriptor() < 0) continue;
        const struct stat status = passage.file.status();
        if (!S_ISREG(status.st_mode) ||
            Bytes{static_cast<std::uint64_t>(status.st_size)} < passage.start + passage.size)
            continue;
        if (has_wrapped) passage.file.advise(POSIX_FADV_DONTNEED, passage.start, passage.size);
        return true;
    }
    return false;
}

std::size_t Supply::begun() const {
    const std::scoped_lock lock(mutex_);
    return std::min(portions_.size(), next_ + 1);
}

}  // namespace fsshare::streams
