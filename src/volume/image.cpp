#include "image.hpp"

#include <fmt/format.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/layout/file_set_layout.hpp"

namespace fsshare {
namespace {

File make_unnamed_file(const File& directory) {
    try {
        return directory.open_entry(".", O_RDWR | O_TMPFILE, 0600);
    } catch (const SystemError& error) {
        if (error.number() != EOPNOTSUPP) throw;
    }
    const std::string name = fmt::format(".fsshare-image-{:08x}", draw_number());
    File file = directory.open_entry(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    ::unlinkat(directory.descriptor(), name.c_str(), 0);
    return file;
}

unsigned flags_of(const File& file) {
    unsigned flags = 0;
    return ::ioctl(file.descriptor(), FS_IOC_GETFLAGS, &flags) == 0 ? flags : 0;
}

}  // namespace

File make_image(const File& directory, Bytes size) {
    File image = make_unnamed_file(directory);
    image.call_it("an image in " + directory.name());
    if (type_of_storage(image).family == Family::btrfs) {
        // btrfs then neither moves nor compresses what is written. It refuses to change both flags at once.
        const unsigned plain = flags_of(image) & ~unsigned{FS_COMPR_FL | FS_NOCOMP_FL};
        for (const unsigned flags : {plain, plain | FS_NOCOW_FL})
            ::ioctl(image.descriptor(), FS_IOC_SETFLAGS, &flags);
    }
    image.allocate(Bytes{0}, size);
    return image;
}

ImageState state_of_image(const File& image) {
    const FileSetLayout layout = look_at({&image, 1});
    const unsigned flags = flags_of(image);
    const bool moves_data = type_of_storage(image).is(FileSystemType::moves_what_is_written);
    return {.fragments = layout.unknown == Unknown::no ? std::optional(layout.fragments) : std::nullopt,
            .compressed = layout.unknown == Unknown::compressed || (flags & FS_COMPR_FL) != 0,
            .copy_on_write = moves_data && (flags & FS_NOCOW_FL) == 0};
}

}  // namespace fsshare
