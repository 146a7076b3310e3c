#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fsshare/doctor/check.hpp"

namespace fsshare {

void to_json(nlohmann::ordered_json& json, const Check& check);
void from_json(const nlohmann::ordered_json& json, Check& check);

}  // namespace fsshare
