#pragma once

#include <algorithm>
#include <utility>

#include "fsshare/base/text.hpp"
#include "fsshare/doctor/check.hpp"

namespace fsshare::doctor {

// What a check returns. Its caller gives it the id.

inline Check ok(std::string found) {
    return {.id = {}, .status = Check::Status::ok, .found = std::move(found)};
}

inline Check warn(std::string found, std::string advice) {
    return {.id = {}, .status = Check::Status::warn, .found = std::move(found), .advice = std::move(advice)};
}

inline Check unknown(std::string why = "not shown here") {
    return {.id = {}, .status = Check::Status::unknown, .found = std::move(why)};
}

inline Check named(const char* id, Check check) {
    check.id = id;
    return check;
}

/// The item of a list that is `name`, or `name=VALUE`; empty if there is none.
inline std::string item_named(std::string_view name, std::string_view list, char separator) {
    for (const std::string_view item : split(list, separator)) {
        if (item == name || item.substr(0, item.find('=')) == name) return std::string(item);
    }
    return {};
}

}  // namespace fsshare::doctor
