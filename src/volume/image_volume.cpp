#include "fsshare/volume/image_volume.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <unistd.h>
#include <algorithm>

#include "flush_relay.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/os/child_process.hpp"
#include "fsshare/os/signals.hpp"
#include "image.hpp"
#include "loop_device.hpp"
#include "options.hpp"
#include "private_mount.hpp"

namespace fsshare {
namespace {

/// Without the summary of its options, which mkfs adds to any complaint.
std::string complaint_in(const File& output) {
    ::lseek(output.descriptor(), 0, SEEK_SET);
    const std::string text = output.read_all(64_KiB);
    std::vector<std::string> lines;
    for (const std::string_view line :
         split(std::string_view(text).substr(0, lower_case(text).find("usage:")), '\n')) {
        if (!trimmed(line).empty()) lines.emplace_back(trimmed(line));
    }
    constexpr std::size_t longest = 400;
    return shortened(join(lines, " "), longest);
}

/// Nothing if it succeeds.
std::optional<std::string> run_mkfs(const LoopDevice& loop, const VolumePlan& plan) {
    const File output(::memfd_create("mkfs", MFD_CLOEXEC), "the output of mkfs");
    std::vector<std::string> command = mkfs_command(plan);
    command.push_back(loop.file().name());
    // mkfs holds the device too. Were we killed, its path could otherwise come to mean somebody else's data.
    const ProcessEnd end = ChildProcess({.command = std::move(command),
                                         .input = loop.file().descriptor(),
                                         .output = output.descriptor(),
                                         .errors = output.descriptor()})
                               .wait();
    stop_if_asked();
    return end.shell_status() == 0 ? std::nullopt : std::optional(complaint_in(output));
}

void format_volume(const LoopDevice& loop, const VolumePlan& plan) {
    // mkfs looks at the machine's other loop devices, and fails if one goes away meanwhile.
    constexpr int attempts = 2;
    constexpr int attempts_among_loop_devices = 30;
    for (int attempt = 1;; ++attempt) {
        const std::optional<std::string> complaint = run_mkfs(loop, plan);
        if (!complaint) return;
        if (attempt <
            (complaint->find("mount status") != std::string::npos ? attempts_among_loop_devices : attempts))
            continue;
        throw InputError(fmt::format(
            "mkfs.{} fails with a volume_size of {}{}: {}", plan.type, exact_size(plan.size),
            plan.mkfs_options.empty() ? "" : " and the mkfs_options " + in_quotes(plan.mkfs_options),
            *complaint));
    }
}

/// Zeroing a journal can leave a hole. XFS wants free space for all of a call, even for what it has already.
void fill_holes(const File& image, Bytes size) {
    constexpr Bytes step = 8_MiB;
    for (Bytes offset; offset < size; offset += step) image.allocate(offset, std::min(step, size - offset));
}

}  // namespace

/// In the order in which they depend on each other.
struct ImageVolume::Parts {
    const File& directory;
    VolumePlan plan;
    File image = make_image(directory, plan.size);
    std::unique_ptr<FlushRelay> relay = FlushRelay::between(directory, image);
    LoopDevice loop{relay ? relay->file() : image,
                    std::clamp(direct_alignment(image).value_or(sector), sector, 4_KiB)};
    File mount{-1, {}};
    File root{-1, {}};
    Device device = {};
};

// NOLINTNEXTLINE(modernize-make-unique): it cannot make an aggregate before Clang 16
ImageVolume::ImageVolume(const File& directory, const VolumePlan& plan)
    : parts_(new Parts{.directory = directory, .plan = plan}) {
    format_volume(parts_->loop, plan);
    fill_holes(parts_->image, plan.size);
    parts_->loop.give_up_writing();
    mount();
}

ImageVolume::~ImageVolume() = default;

const File& ImageVolume::root() const {
    return parts_->root;
}

const Device& ImageVolume::device() const {
    return parts_->device;
}

ImageState ImageVolume::image_state() const {
    return state_of_image(parts_->image);
}

bool ImageVolume::flushes_like_the_disk() const {
    return parts_->relay != nullptr;
}

void ImageVolume::appear_at(const std::string& point, const std::string& folder) const {
    const VolumePlan& plan = parts_->plan;
    if (::unshare(CLONE_NEWNS) != 0 || ::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0)
        throw SystemError(errno, "cannot make a mount namespace");
    // A second mount of a device shares the first one's file system.
    const File again = mount_privately(plan.type, parts_->loop.file().name(), mount_options(plan));
    if (::move_mount(again.descriptor(), "", AT_FDCWD, point.c_str(), MOVE_MOUNT_F_EMPTY_PATH) != 0 ||
        ::mount((point + "/" + folder).c_str(), point.c_str(), nullptr, MS_BIND, nullptr) != 0)
        throw SystemError(errno, "cannot mount the new file system at " + point);
}

void ImageVolume::remount() {
    parts_->root.sync_file_system();
    parts_->root = File(-1, {});
    parts_->mount = File(-1, {});
    mount();
}

void ImageVolume::mount() {
    Parts& parts = *parts_;
    const std::string& path = parts.loop.file().name();
    parts.mount = mount_privately(parts.plan.type, path, mount_options(parts.plan));
    parts.root = parts.mount.open_entry(".", O_RDONLY | O_DIRECTORY);
    parts.root.call_it(fmt::format("the new {} file system", parts.plan.type));
    const std::optional<Device> device = find_device(parts.root);
    if (!device) throw SystemError(ENOENT, "cannot find " + path + " in /sys");
    parts.device = *device;
    if (!parts.plan.readahead) return;
    // btrfs has a setting of its own beside the device's.
    for (const std::string& setting :
         {device->nodes.front() + "/queue/read_ahead_kb", device->readahead_setting})
        File::open(setting, O_WRONLY).write(fmt::to_string(parts.plan.readahead->count / (1_KiB).count));
    parts.device.readahead = parts.plan.readahead;
}

std::string ImageVolume::keep_image() {
    const File& directory = parts_->directory;
    const std::string name = fmt::format("fsshare-kept-{:08x}-{}.img", draw_number(), parts_->plan.type);
    if (::linkat(AT_FDCWD, parts_->image.descriptor_path().c_str(), directory.descriptor(), name.c_str(),
                 AT_SYMLINK_FOLLOW) != 0) {
        const int number = errno;
        throw SystemError(number, "cannot keep " + directory.path_of(name));
    }
    return directory.path_of(name);
}

}  // namespace fsshare
