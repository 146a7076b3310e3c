#include "fsshare/host/host_json.hpp"

#include "fsshare/base/json.hpp"

namespace fsshare {
namespace {

Json json_of(const Machine& machine) {
    return {{"name", machine.name},
            {"kernel", machine.kernel},
            {"architecture", machine.architecture},
            {"processor", or_null(machine.processor)},
            {"cpus", machine.cpus},
            {"memory", or_null(machine.memory)}};
}

Machine machine_of(const Json& json) {
    return {.name = json.at("name"),
            .kernel = json.at("kernel"),
            .architecture = json.at("architecture"),
            .processor = optional_member<std::string>(json, "processor"),
            .cpus = json.at("cpus"),
            .memory = optional_member<Bytes>(json, "memory")};
}

Json json_of(const Mount& mount) {
    Json json{{"type", mount.type},
              {"options", mount.options},
              {"in_memory", mount.in_memory},
              {"used", or_null(mount.used)}};
    put_exact(json, "point", mount.point);
    put_exact(json, "source", mount.source);
    return json;
}

Mount mount_of(const Json& json) {
    return {.point = exact_member(json, "point"),
            .source = exact_member(json, "source"),
            .type = json.at("type"),
            .options = json.at("options"),
            .in_memory = json.at("in_memory"),
            .used = optional_member<double>(json, "used")};
}

Json json_of(const Device& device) {
    return {{"name", device.name},
            {"model", or_null(device.model)},
            {"readahead", or_null(device.readahead)},
            {"scheduler", or_null(device.scheduler)},
            {"rotational", or_null(device.rotational)},
            {"cached_loop", device.cached_loop},
            {"copies", device.copies}};
}

Device device_of(const Json& json) {
    return {.name = json.at("name"),
            .model = optional_member<std::string>(json, "model"),
            .readahead = optional_member<Bytes>(json, "readahead"),
            .scheduler = optional_member<std::string>(json, "scheduler"),
            .rotational = optional_member<bool>(json, "rotational"),
            .cached_loop = json.at("cached_loop"),
            .copies = json.value("copies", 1U),
            .nodes = {}};
}

}  // namespace

void put_host(Json& document, const Host& host) {
    put_exact(document["directory"], "path", host.directory);
    document["machine"] = json_of(host.machine);
    if (!host.clients.empty()) document["client_hosts"] = host.clients;
    document["mount"] = host.mount ? json_of(*host.mount) : Json();
    document["device"] = host.device ? json_of(*host.device) : Json();
}

Host host_of(const Json& document) {
    Host host{.directory = exact_member(document.at("directory"), "path"),
              .machine = machine_of(document.at("machine")),
              .mount = {},
              .device = {}};
    if (const Json& mount = document.at("mount"); !mount.is_null()) host.mount = mount_of(mount);
    if (const Json& device = document.at("device"); !device.is_null()) host.device = device_of(device);
    host.clients = document.value("client_hosts", std::vector<std::string>());
    return host;
}

void to_json(Json& json, const DiskCache& cache) {
    json = {{"state", name_of(cache.state)},
            {"bytes", or_null(cache.bytes)},
            {"searched_bytes", or_null(cache.searched)},
            {"reads_seek", cache.reads_seek},
            {"obstacle", or_null(cache.obstacle)}};
}

void from_json(const Json& json, DiskCache& cache) {
    cache = {.bytes = optional_member<Bytes>(json, "bytes"),
             .searched = optional_member<Bytes>(json, "searched_bytes"),
             .reads_seek = json.value("reads_seek", false),
             .obstacle = optional_member<std::string>(json, "obstacle")};
    using enum DiskCache::State;
    for (const DiskCache::State state : {none_found, outrun, not_outrun}) {
        if (json.at("state").get<std::string>() == name_of(state)) cache.state = state;
    }
}

void to_json(Json& json, Phase phase) {
    json = name_of(phase);
}

void from_json(const Json& json, Phase& phase) {
    phase = json.get<std::string>() == name_of(Phase::write) ? Phase::write : Phase::read;
}

void to_json(Json& json, const SpeedChange& change) {
    json = {{"phase", change.phase},
            {"after_seconds", change.after.count()},
            {"after_bytes", change.after_bytes},
            {"bytes_per_second_before", change.speed_before},
            {"bytes_per_second_after", change.speed_after}};
}

void from_json(const Json& json, SpeedChange& change) {
    change = {.phase = json.at("phase"),
              .after = Seconds(json.at("after_seconds").get<double>()),
              .after_bytes = json.at("after_bytes"),
              .speed_before = json.at("bytes_per_second_before"),
              .speed_after = json.at("bytes_per_second_after")};
}

}  // namespace fsshare
