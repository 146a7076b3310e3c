#include "commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare::doctor {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Elsewhere a remount may succeed and change nothing, as with `nodiscard` on XFS, or reach the kernel but
/// not the program behind a FUSE mount.
bool yields_to_remount(const Mount& mount, const OptionChange& change) {
    const FileSystemType& type = type_named(mount.type);
    if (type.fetcher == Fetcher::daemon || change.present == "data=journal") return false;
    return is_among(change.present, {"ro", "sync"}) || type.is(FileSystemType::yields_to_remount);
}

std::string options_after(const Mount& mount, const std::vector<OptionChange>& changes) {
    const bool journalled = std::ranges::count(changes, "data=journal", &OptionChange::present) > 0;
    std::vector<std::string> options;
    for (const std::string_view option : split(mount.options, ',')) {
        const auto change = std::ranges::find(changes, option, &OptionChange::present);
        // The kernel shows these, though nobody asked for them.
        const bool implied = (journalled && is_among(option, {"nodelalloc", "nodioread_nolock"})) ||
                             (mount.type == "fuseblk" && is_among(option.substr(0, option.find('=')),
                                                                  {"user_id", "group_id", "blksize"}));
        if (!implied) options.emplace_back(change != changes.end() ? change->opposite : option);
    }
    return join(options, ",");
}

/// As after `mount -o loop`.
bool vanishes_when_unmounted(const Device& device) {
    return read_number(whole_disk(device.nodes.front()) + "/loop/autoclear") == 1U;
}

}  // namespace

std::string typed(std::string_view path) {
    if (printable(path) == path && path.find('`') == std::string_view::npos) return shell_word(path);
    std::string word = "$'";
    for (const char letter : path) {
        const bool plain =
            letter >= ' ' && letter <= '~' && letter != '`' && letter != '\'' && letter != '\\';
        word += plain ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return word + "'";
}

std::string how_to_change(const File& directory, const Mount& mount,
                          const std::vector<OptionChange>& changes) {
    std::vector<std::string> present;
    std::vector<std::string> opposites;
    for (const OptionChange& change : changes) {
        present.push_back(change.present);
        if (std::ranges::count(opposites, change.opposite) == 0) opposites.push_back(change.opposite);
    }
    if (is_among(mount.type, {"squashfs", "erofs", "iso9660", "cramfs"})) {
        return fmt::format("choose another file system with `--dir`, as {} is never writable.", mount.type);
    }
    if (std::ranges::all_of(changes,
                            [&](const OptionChange& change) { return yields_to_remount(mount, change); })) {
        return fmt::format("`mount -o remount,{} {}`", join(opposites, ","), typed(mount.point));
    }
    const std::optional<Device> device = find_device(directory);
    if (!device || mount.point == "/" || !is_mounted_once(directory)) {
        return fmt::format(
            "mount it anew without {}, as a remount is not enough. If it cannot be unmounted everywhere, "
            "change /etc/fstab and restart.",
            listed(present, "and"));
    }
    std::string command = fmt::format("umount {0} && mount -o {1} {2} {0}", typed(mount.point),
                                      typed(options_after(mount, changes)), typed(mount.source));
    if (vanishes_when_unmounted(*device)) command = fmt::format("({}) < {}", command, typed(mount.source));
    return fmt::format("leave the file system and mount it anew{}, as a remount is not enough: `{}`",
                       mount.type == "fuseblk" ? ", adding any options of its driver" : "", command);
}

}  // namespace fsshare::doctor
