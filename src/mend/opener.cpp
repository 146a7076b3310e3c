#include "opener.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/layout/mobility.hpp"

namespace fsshare::mend {

void Opener::enter(std::string_view directory) {
    if (directory_ && directory == path_) return;
    std::string_view top;
    for (const std::string& given : layout_.roots) {
        const std::string_view root = without_last_slash(given);
        if (root.size() > top.size() && directory.starts_with(root) &&
            (root == "/" || directory.size() == root.size() || directory[root.size()] == '/'))
            top = root;
    }
    if (top.empty()) top = directory;
    File opened = File::open(std::string(top), O_PATH | O_DIRECTORY);
    for (const std::string_view name : split(directory.substr(top.size()), '/')) {
        if (!name.empty()) opened = opened.open_entry(std::string(name), O_PATH | O_DIRECTORY | O_NOFOLLOW);
    }
    directory_ = std::make_shared<const File>(std::move(opened));
    path_ = directory;
}

Part Opener::open(std::uint32_t index) {
    const FileLayout& scanned = layout_.files[index];
    enter(directory_of(scanned.path));
    Part part{.index = index,
              .directory = directory_,
              .name = std::string(scanned.path.substr(scanned.path.rfind('/') + 1))};
    // Whatever has taken its name meanwhile, such as a device, must not be opened.
    const File handle = directory_->open_entry(part.name, O_PATH | O_NOFOLLOW);
    const struct stat status = handle.status();
    if (!S_ISREG(status.st_mode)) throw SystemError(ENOENT, handle.name());
    part.file = File::open(handle.descriptor_path(), O_RDONLY | O_NOATIME | O_NONBLOCK);
    part.file.call_it(handle.name());
    part.size = {static_cast<std::uint64_t>(status.st_size)};
    part.change_time = change_time_of(part.file);
    part.traits = traits_from_flags(part.file.descriptor(), layout_.volumes[scanned.volume].type);
    if (status.st_nlink > 1) part.traits |= FileLayout::hard_linked;
    if (is_read_only(part.file.descriptor())) part.traits |= FileLayout::read_only;
    return part;
}

}  // namespace fsshare::mend
