#include "claims.hpp"

#include <fcntl.h>

#include "bench.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/os/clock.hpp"

namespace fsshare::cli {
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
bool claim_alone(const File& directory) {
    struct flock ours = our_byte(F_RDLCK);
    struct flock theirs = our_byte(F_WRLCK);
    return ::fcntl(directory.descriptor(), F_OFD_SETLK, &ours) != 0 ||
           ::fcntl(directory.descriptor(), F_OFD_GETLK, &theirs) != 0 || theirs.l_type == F_UNLCK;
}

}  // namespace

void Claims::claim(const std::string& directory) {
    constexpr int attempts = 4;
    if (held_.contains(directory)) return;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        // Two that start together see each other, and both step back.
        if (attempt > 0) pause_for(Seconds(0.001) * static_cast<double>(1 + draw_number() % 50));
        if (File file = open_target(directory); claim_alone(file)) {
            held_.emplace(directory, std::move(file));
            return;
        }
    }
    throw InputError("another fsshare run is using " + directory +
                     ", and each would spoil the other's figures; wait for it to end");
}

}  // namespace fsshare::cli
