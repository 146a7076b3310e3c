#pragma once

#include <string>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// Keeps other runs out of a directory, as two would measure each other. The kernel releases the lock when
/// its process ends, and nothing is written.
class DirectoryLock {
public:
    /// Throws InputError if another run has it. A file system without locks cannot tell.
    explicit DirectoryLock(const std::string& directory);

private:
    File held_{-1, {}};
};

}  // namespace fsshare
