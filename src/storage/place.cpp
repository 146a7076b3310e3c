#include "fsshare/storage/place.hpp"

#include <fcntl.h>

#include "fsshare/base/error.hpp"

namespace fsshare {

File open_target(const std::string& path, const std::string& advice) {
    return blaming_input([&] { return File::open(real_path(path).value_or(path), O_RDONLY | O_DIRECTORY); },
                         advice);
}

Place::Place()
    : directory_(open_target("/")),
      host_{.directory = {}, .machine = describe_machine(), .mount = {}, .device = {}} {}

Place::Place(const std::string& directory)
    : directory_(open_target(directory)), host_(describe_host(directory_)) {}

}  // namespace fsshare
