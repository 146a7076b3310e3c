#include "fsshare/storage/place.hpp"

#include <fcntl.h>

#include "fsshare/base/error.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare {
namespace {

/// Each place of a run keeps its directory, a lock and a result file open, beside the files and counters of
/// a trial. So the soft limit is lifted before the first is opened; workers inherit it.
File open_place(const std::string& directory) {
    constexpr std::uint64_t kernels_usual_ceiling = 1U << 20U;
    static_cast<void>(raise_open_file_limit(kernels_usual_ceiling));
    return open_target(directory);
}

}  // namespace

File open_target(const std::string& path, const std::string& advice) {
    return blaming_input([&] { return File::open(real_path(path).value_or(path), O_RDONLY | O_DIRECTORY); },
                         advice);
}

Place::Place()
    : directory_(open_place("/")),
      host_{.directory = {}, .machine = describe_machine(), .mount = {}, .device = {}} {}

Place::Place(const std::string& directory)
    : directory_(open_place(directory)), host_(describe_host(this->directory())) {}

Place::Place(const File& root, Host host, const Place& below)
    : host_(std::move(host)), root_(&root), below_(&below) {}

DeviceMonitor Place::monitor() const {
    return below_ != nullptr && host_.device ? DeviceMonitor(*host_.device, below_->host_.device)
                                             : DeviceMonitor(host_.device);
}

void Place::sync() const {
    directory().sync_file_system();
    if (below_ != nullptr) below_->directory().sync_file_system();
}

}  // namespace fsshare
