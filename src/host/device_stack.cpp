#include "fsshare/host/device_stack.hpp"

#include <algorithm>
#include <set>

#include "fsshare/host/device.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

using Nodes = std::set<std::string>;

std::vector<std::string> slaves_of(const std::string& node) {
    return linked_entries(whole_disk(node) + "/slaves");
}

bool denies_statistics(const std::string& node) {
    return read_number(whole_disk(node) + "/queue/iostats") == 0U;
}

void add_with_lower_layers(const std::string& node, Nodes& layers) {
    if (!layers.insert(node).second) return;
    for (const std::string& slave : slaves_of(node)) add_with_lower_layers(slave, layers);
}

/// LVM names the hidden parts of a volume by a suffix.
bool is_lvm_part(const std::string& node, std::string_view suffix) {
    const std::string uuid = read_attribute(node + "/dm/uuid").value_or("");
    return uuid.starts_with("LVM-") && uuid.ends_with(suffix);
}

/// Copies, parity, bitmaps, journals or metadata, which would look like a stranger's on the layer below.
bool adds_traffic(const std::string& node) {
    const std::string volume = whole_disk(node);
    const std::string uuid = read_attribute(volume + "/dm/uuid").value_or("");
    return slaves_of(volume).size() > 1 || real_path(volume + "/md") || uuid.starts_with("CRYPT-INTEGRITY") ||
           uuid.starts_with("CRYPT-SUBDEV") || is_lvm_part(volume, "-real") || is_lvm_part(volume, "-vpool");
}

/// The other volumes and partitions that branch off these layers.
Nodes neighbours_of(const Nodes& layers) {
    Nodes neighbours;
    for (const std::string& layer : layers) {
        for (const std::string& holder : linked_entries(layer + "/holders")) {
            // A snapshot's store takes the old data of whatever its origin writes.
            if (!is_lvm_part(holder, "-cow")) neighbours.insert(holder);
        }
        const std::string disk = whole_disk(layer);
        if (disk == layer) continue;
        for (const std::string& entry : linked_entries(disk)) {
            if (entry != disk && whole_disk(entry) == disk) neighbours.insert(entry);
        }
    }
    for (const std::string& layer : layers) {
        neighbours.erase(layer);
        neighbours.erase(whole_disk(layer));
    }
    return neighbours;
}

}  // namespace

DeviceStack stack_under(const std::vector<std::string>& nodes) {
    Nodes layers;
    for (const std::string& node : nodes) {
        if (slaves_of(node).empty() && denies_statistics(node)) return {};
        add_with_lower_layers(node, layers);
    }
    Nodes disks;
    for (const std::string& layer : layers) {
        if (slaves_of(layer).empty()) disks.insert(whole_disk(layer));
    }

    const bool a_disk_is_silent = std::ranges::any_of(disks, denies_statistics);
    Nodes counted = disks;
    if (std::ranges::any_of(layers, adds_traffic) || a_disk_is_silent) {
        counted = neighbours_of(layers);
        counted.insert(nodes.begin(), nodes.end());
    }
    // A request may wait in a volume, to be encrypted, while the disk has nothing to do.
    Nodes watched = disks;
    for (const std::string& node : nodes) watched.insert(whole_disk(node));
    if (a_disk_is_silent) watched.insert(counted.begin(), counted.end());
    return {.own = nodes,
            .with_neighbours = {counted.begin(), counted.end()},
            .down_to_disks = {watched.begin(), watched.end()},
            .surely_counts = std::ranges::none_of(nodes, denies_statistics)};
}

}  // namespace fsshare
