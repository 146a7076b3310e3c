#include "format_name.hpp"

#include <fmt/format.h>

#include "fsshare/base/json.hpp"

namespace fsshare {

std::string read_format_name(Input& input, Bytes most_copied) {
    InputBuffer buffer(input);
    try {
        // It is the first member, unless a tool has sorted the keys.
        const Json format = find_json_member(buffer, "format", [&] { return input.copied() <= most_copied; });
        return format.is_string() ? format.get<std::string>() : "";
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("it is cut short, or not valid JSON ({})", cause_of(error)));
    }
}

}  // namespace fsshare
