#include "fsshare/os/new_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {

void check_new_file(const std::string& path, bool could_append) {
    if (path == "-") throw InputError("--out takes a file name; for standard output, use --format json");
    struct stat status{};
    if (::lstat(path.c_str(), &status) == 0) {
        throw InputError(path + " exists, and fsshare never replaces anything; choose a new name with --out" +
                         (could_append ? ", or add to a result with --append" : ""));
    }
    const std::string directory = path.substr(0, path.rfind('/') + 1) + ".";
    if (errno != ENOENT || path.empty() || ::faccessat(AT_FDCWD, directory.c_str(), W_OK, AT_EACCESS) != 0) {
        const int number = errno;
        throw InputError(fmt::format("cannot create {}: {}; choose another place with --out", in_quotes(path),
                                     error_text(number)));
    }
}

}  // namespace fsshare
