#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <streambuf>
#include <string_view>
#include <vector>

#include "fsshare/base/error.hpp"

namespace fsshare {

/// A document holds more than this program ever writes, so it is not merely damaged.
class LimitError : public InputError {
public:
    using InputError::InputError;
};

/// What a reader wants of a value. Of a list, it describes each item.
struct JsonShape {
    using Taker = std::function<void(const nlohmann::ordered_json&)>;

    /// As a member of its parent.
    std::string_view name = {};
    /// Other members are discarded. With none, the value is kept whole.
    std::vector<JsonShape> members = {};
    /// Takes the items of a list one by one. The list stays empty, and so may have any length.
    Taker take_item = {};
    /// Sees the member as soon as it has been read.
    Taker see = {};
};

/// A value takes many times more memory than its text, so a limit on bytes is not enough.
struct JsonLimits {
    std::uint64_t values = 16'000'000;
    std::uint64_t items_in_list = 8'000'000;
    std::uint64_t lists = 4'000'000;
    std::uint64_t members = 4'000'000;
    std::uint64_t strings = 2'000'000;
    std::uint64_t objects = 500'000;
};

/// Throws LimitError past `limits`, InputError past those on nesting and on the members of one object,
/// and the library's exception for text that is not JSON.
[[nodiscard]] nlohmann::ordered_json read_json(std::streambuf& text, const JsonShape& shape,
                                               const JsonLimits& limits = {});

/// A member of the first object in `text`, which is read no further; null if there is none, or if
/// `may_go_on` says no before it comes.
/// Throws as `read_json` does, but whatever it passes over may have any size.
[[nodiscard]] nlohmann::ordered_json find_json_member(std::streambuf& text, std::string_view name,
                                                      const std::function<bool()>& may_go_on);

/// Throws LimitError if `count` is above `limit`. `what` is a plural.
void check_count(std::uint64_t count, std::uint64_t limit, std::string_view what);

}  // namespace fsshare
