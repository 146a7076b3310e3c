#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fsshare/host/host.hpp"

namespace fsshare {

/// Adds `directory`, `machine`, `mount` and `device` to a document.
void put_host(nlohmann::ordered_json& document, const Host& host);
[[nodiscard]] Host host_of(const nlohmann::ordered_json& document);

}  // namespace fsshare
