#include "fsshare/doctor/check.hpp"

#include <algorithm>

#include "fsshare/base/json.hpp"
#include "fsshare/doctor/check_json.hpp"

namespace fsshare {

std::string_view name_of(Check::Status status) {
    if (status == Check::Status::ok) return "ok";
    return status == Check::Status::warn ? "warn" : "unknown";
}

std::vector<Check> warnings_among(const std::vector<Check>& checks,
                                  std::initializer_list<std::string_view> ids) {
    std::vector<Check> found;
    for (const std::string_view id : ids) {
        const auto check = std::ranges::find(checks, id, &Check::id);
        if (check != checks.end() && check->status == Check::Status::warn) found.push_back(*check);
    }
    return found;
}

std::vector<Check> warnings_that_move_disk_figures(const std::vector<Check>& checks) {
    return warnings_among(
        checks, {"backing", "loop_device", "file_system", "current_io", "mount_options", "write_cache",
                 "free_space", "readahead", "load", "clock_source", "discard", "virtualisation"});
}

void to_json(Json& json, const Check& check) {
    json = {{"id", check.id},
            {"status", name_of(check.status)},
            {"found", check.found},
            {"advice", check.advice.empty() ? Json() : Json(check.advice)}};
}

void from_json(const Json& json, Check& check) {
    check = {.id = json.at("id"),
             .found = json.at("found"),
             .advice = optional_member<std::string>(json, "advice").value_or("")};
    for (const Check::Status status : {Check::Status::ok, Check::Status::warn}) {
        if (json.at("status").get<std::string>() == name_of(status)) check.status = status;
    }
}

}  // namespace fsshare
