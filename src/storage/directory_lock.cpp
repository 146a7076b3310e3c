#include "fsshare/storage/directory_lock.hpp"

#include <fcntl.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare {
namespace {

/// One byte that nobody else has a reason to lock. flock() would collide with those who lock directories.
struct flock our_byte(short type) {
    struct flock range{};
    range.l_type = type;
    range.l_whence = SEEK_SET;
    range.l_start = 0x66737368;
    range.l_len = 1;
    return range;
}

/// A directory takes only shared locks, so each run takes one and then looks for another's.
bool lock_alone(const File& directory) {
    struct flock ours = our_byte(F_RDLCK);
    struct flock theirs = our_byte(F_WRLCK);
    return ::fcntl(directory.descriptor(), F_OFD_SETLK, &ours) != 0 ||
           ::fcntl(directory.descriptor(), F_OFD_GETLK, &theirs) != 0 || theirs.l_type == F_UNLCK;
}

}  // namespace

DirectoryLock::DirectoryLock(const std::string& directory) {
    constexpr int attempts = 4;

    for (int attempt = 0; attempt < attempts; ++attempt) {
        // Two runs that start together see each other and both give up, so each tries again after a random
        // pause.
        if (attempt > 0) pause_for(Seconds(0.001) * static_cast<double>(1 + draw_number() % 50));
        if (File file = open_target(directory); lock_alone(file)) {
            held_ = std::move(file);
            return;
        }
    }
    throw InputError("another fsshare run is using " + directory +
                     ", and each would spoil the other's figures; wait for it to end");
}

}  // namespace fsshare
