#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/io/transfer.hpp"
#include "fsshare/layout/fiemap.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/os/sysfs.hpp"
#include "outcomes.hpp"

namespace fsshare {
namespace {

using namespace doctor;

Check on_a_file(const File& directory, Check (*check)(const File&)) {
    try {
        return check(directory.open_entry(".", O_TMPFILE | O_RDWR | O_EXCL, 0600));
    } catch (const SystemError& error) {
        return unknown(
            fmt::format("no unnamed file can be made here to try it on ({})", error_text(error.number())));
    }
}

Check direct_io(const File& file) {
    constexpr const char* advice = "Cells with `direct` cannot run. Choose ext4, XFS or btrfs with `--dir`.";
    if (::fcntl(file.descriptor(), F_SETFL, O_DIRECT) != 0) return warn("refused", advice);
    const std::optional<Bytes> alignment = direct_alignment(file);
    return alignment ? ok("works, aligned to " + exact_size(*alignment))
                     : warn("taken, but buffered", advice);
}

Check fiemap(const File& file) {
    const int error = FiemapReader(false).read(file.descriptor(), [](const Extent&) {});
    if (error == 0) return ok("works");
    if (!FiemapReader::is_unsupported(error)) return unknown(error_text(error));
    return warn("not supported", "Fragments cannot be counted. Choose ext4, XFS or btrfs with `--dir`.");
}

Check io_uring() {
    const std::optional<std::string> obstacle = io_uring_obstacle(1);
    if (!obstacle) return ok("works");
    // Kernels before 6.6 have no such setting.
    const bool disabled = read_number("/proc/sys/kernel/io_uring_disabled").value_or(0) != 0;
    return warn(*obstacle, std::string("Cells with that engine cannot run") +
                               (disabled ? ": `sysctl kernel.io_uring_disabled=0`"
                                         : ". They need a kernel with io_uring, and in a container a seccomp "
                                           "profile that allows it."));
}

Check drop_caches_allowed() {
    if (may_drop_caches()) return ok("allowed");
    return warn("not allowed",
                "With cache = \"drop\", only the test files are evicted and their metadata stays cached: "
                "`sudo fsshare run ...`");
}

}  // namespace

std::vector<Check> check_abilities(const File& directory) {
    return {named("direct_io", on_a_file(directory, direct_io)), named("io_uring", io_uring()),
            named("fiemap", on_a_file(directory, fiemap)), named("drop_caches", drop_caches_allowed())};
}

}  // namespace fsshare
