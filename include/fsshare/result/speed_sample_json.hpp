#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fsshare/result/speed_states.hpp"

namespace fsshare {

void to_json(nlohmann::ordered_json& json, const SpeedSample& sample);
void from_json(const nlohmann::ordered_json& json, SpeedSample& sample);

}  // namespace fsshare
