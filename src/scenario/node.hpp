#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/base/error.hpp"
#include "fsshare/base/fields.hpp"

namespace fsshare {

/// Something that the user wrote, in a scenario or after `--set`, and where.
struct Node {
    enum class Shape : std::uint8_t { scalar, list, table };

    Shape shape = Shape::scalar;
    Value scalar = {};
    /// A list's items, or a table's members in the order of the text.
    std::vector<Node> children = {};
    std::string position = {};
    /// Of a table's member.
    std::string name = {};
    std::string name_position = {};

    /// Null if there is none. Letter case is ignored.
    [[nodiscard]] const Node* member(std::string_view wanted) const;

    /// Refuses a member that is not one of `names`.
    void allow_only(const std::vector<std::string>& names) const;

    [[noreturn]] void refuse(std::string_view cause) const;
    [[noreturn]] void refuse_name(std::string_view cause) const;
};

/// The top-level table of a TOML document.
[[nodiscard]] Node parse_toml(std::string_view text, const std::string& origin);

}  // namespace fsshare
