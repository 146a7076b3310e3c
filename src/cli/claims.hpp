#pragma once

#include <map>
#include <string>

#include "fsshare/os/file.hpp"

namespace fsshare::cli {

/// Keeps other runs out of directories, as two would measure each other. The kernel ends a claim with its
/// process, and nothing is written.
class Claims {
public:
    /// Throws InputError if another run has it. A file system without locks cannot tell.
    void claim(const std::string& directory);

private:
    std::map<std::string, File> held_;
};

}  // namespace fsshare::cli
