#pragma once

// nlohmann/json is slow to compile: include this from sources only, never from another header.
#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "fsshare/base/error.hpp"
#include "fsshare/base/fields.hpp"
#include "fsshare/base/json_reader.hpp"
#include "fsshare/base/note.hpp"

#include <concepts>
#include <utility>

/// The library would cast any number to a count, which wraps or is undefined.
template <typename Count>
    requires std::same_as<Count, int> || std::same_as<Count, unsigned> || std::same_as<Count, std::int64_t> ||
             std::same_as<Count, std::uint64_t>
struct nlohmann::adl_serializer<Count> {
    template <typename Document>
    static void to_json(Document& json, Count count) {
        nlohmann::to_json(json, count);
    }

    template <typename Document>
    static void from_json(const Document& json, Count& count) {
        const auto take = [&count](const auto* number) {
            if (number != nullptr && std::in_range<Count>(*number)) count = static_cast<Count>(*number);
            return number != nullptr && std::in_range<Count>(*number);
        };
        if (json.is_number_unsigned() ? take(json.template get_ptr<const std::uint64_t*>())
                                      : take(json.template get_ptr<const std::int64_t*>())) {
            return;
        }
        throw fsshare::InputError("a count is not a whole number, or is out of range");
    }
};

namespace fsshare {

using Json = nlohmann::ordered_json;

void to_json(Json& json, Bytes size);
void from_json(const Json& json, Bytes& size);
void to_json(Json& json, const Note& note);
void from_json(const Json& json, Note& note);

/// JSON has no type for sizes, so they come back as counts.
[[nodiscard]] Json json_of(const Fields& fields);
[[nodiscard]] Fields fields_of(const Json& object);

template <typename Type>
[[nodiscard]] Json or_null(const std::optional<Type>& known) {
    return known ? Json(*known) : Json();
}

/// Nothing if the member is missing or null.
template <typename Type>
[[nodiscard]] std::optional<Type> optional_member(const Json& object, const std::string& name) {
    const auto member = object.find(name);
    if (member == object.end() || member->is_null()) return std::nullopt;
    return member->template get<Type>();
}

// The one rule for bytes that are not UTF-8: a document spells each as `\xNN`. A text that must come back
// exactly, like a path or a key's value, also has its bytes in `NAME_base64`.
void put_exact(Json& object, const std::string& name, std::string_view text);
[[nodiscard]] std::string exact_member(const Json& object, const std::string& name);

/// The start of every document.
[[nodiscard]] Json new_document(std::string_view format, int version);

/// Throws InputError unless the document has this format, in a version that this program can read.
void check_format(const Json& document, std::string_view format, int version);

/// The library's message without its code.
[[nodiscard]] std::string cause_of(const Json::exception& error);

/// Each ends with a newline.
[[nodiscard]] std::string json_line(Json json);
[[nodiscard]] std::string indented_json(Json json);

/// Throws InputError for text that is not JSON, or that is past a limit of `read_json`.
[[nodiscard]] Json parse_json(std::string_view text, const JsonLimits& limits = {});

}  // namespace fsshare
