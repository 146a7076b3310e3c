#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fsshare/host/disk_cache.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/host/speed_change.hpp"

namespace fsshare {

/// Adds `directory`, `machine`, `mount` and `device` to a document.
void put_host(nlohmann::ordered_json& document, const Host& host);
[[nodiscard]] Host host_of(const nlohmann::ordered_json& document);

void to_json(nlohmann::ordered_json& json, const DiskCache& cache);
void from_json(const nlohmann::ordered_json& json, DiskCache& cache);
void to_json(nlohmann::ordered_json& json, Phase phase);
void from_json(const nlohmann::ordered_json& json, Phase& phase);
void to_json(nlohmann::ordered_json& json, const SpeedChange& change);
void from_json(const nlohmann::ordered_json& json, SpeedChange& change);

}  // namespace fsshare
