#include "fsshare/host/host.hpp"

#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cmath>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

std::optional<double> share_in_use(const File& directory) {
    struct statvfs status{};
    if (::fstatvfs(directory.descriptor(), &status) != 0 || status.f_blocks == 0) return std::nullopt;
    return std::round(100 -
                      100 * static_cast<double>(status.f_bavail) / static_cast<double>(status.f_blocks)) /
           100;
}

}  // namespace

Machine describe_machine() {
    utsname names{};
    ::uname(&names);
    const auto kibibytes = read_named_number("/proc/meminfo", "MemTotal");
    return {.name = names.nodename,
            .kernel = names.release,
            .architecture = names.machine,
            .processor = read_named_text("/proc/cpuinfo", "model name"),
            .cpus = static_cast<std::uint64_t>(::sysconf(_SC_NPROCESSORS_ONLN)),
            .memory = kibibytes ? std::optional(1_KiB * *kibibytes) : std::nullopt};
}

Host describe_host(const File& directory) {
    Host host{.directory = real_path(directory.name()).value_or(directory.name()),
              .machine = describe_machine(),
              .mount = find_mount(directory),
              .device = {}};
    const std::optional<File> upper = upper_layer(directory);
    const File& storage = upper ? *upper : directory;
    host.device = find_device(storage);
    if (host.mount) {
        host.mount->in_memory = lives_in_memory(storage);
        host.mount->used = share_in_use(directory);
    }
    return host;
}

Fields storage_facts(const Host& host) {
    const Device device = host.device.value_or(Device{});
    return {{.name = "device", .value = host.device ? device.name : Value()},
            {.name = "model", .value = value_or_null(device.model)},
            {.name = "file_system", .value = host.mount ? host.mount->type : Value()},
            {.name = "mount_options", .value = host.mount ? host.mount->options : Value()},
            {.name = "readahead", .value = value_or_null(device.readahead)},
            {.name = "scheduler", .value = value_or_null(device.scheduler)}};
}

std::string default_label(const Host& host) {
    if (host.directory.empty()) return host.machine.name;
    const std::string type = host.mount ? host.mount->type : "unknown";
    return host.device ? host.device->name + "-" + type : type;
}

std::string place_of(const Host& host) {
    return host.directory.empty() ? host.machine.name : host.directory;
}

std::vector<std::string> describe_storage(const Host& host) {
    std::vector<std::string> parts;
    if (!host.clients.empty()) {
        parts.push_back(counted(host.clients.size(), "rank") + " on " +
                        counted(std::set(host.clients.begin(), host.clients.end()).size(), "host"));
    }
    if (host.mount) parts.push_back(host.mount->type);
    if (host.directory.empty() && host.machine.processor) parts.push_back(*host.machine.processor);
    if (host.device) parts.push_back(host.device->name);
    if (host.device && host.device->readahead) {
        parts.push_back("readahead " + exact_size(*host.device->readahead));
    }
    return parts;
}

}  // namespace fsshare
