#include "fsshare/base/json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

constexpr const char* exact_suffix = "_base64";
constexpr std::size_t longest_cause = 300;

class ViewBuffer final : public std::streambuf {
public:
    explicit ViewBuffer(std::string_view text) {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it is only read
        char* const start = const_cast<char*>(text.data());
        setg(start, start, start + text.size());
    }
};

void make_readable(Json& json) {
    if (auto* text = json.get_ptr<std::string*>(); text != nullptr && !is_utf8(*text))
        *text = readable(*text);
    if (!json.is_structured()) return;
    for (Json& item : json) make_readable(item);
}

std::string text_of(Json json, int indent) {
    make_readable(json);
    return json.dump(indent) + '\n';
}

Value value_of(const Json& object, const std::string& name) {
    const Json& json = object.at(name);
    if (json.is_string()) return exact_member(object, name);
    if (json.is_array() && object.contains(name + exact_suffix)) {
        const std::string exact = exact_member(object, name);
        const std::vector<std::string_view> texts = split(exact, '\0');
        return Texts(texts.begin(), texts.end());
    }
    if (json.is_array() && std::ranges::all_of(json, &Json::is_string)) return json.get<Texts>();
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();

    return {};
}

}  // namespace

void to_json(Json& json, Bytes size) {
    json = size.count;
}

void from_json(const Json& json, Bytes& size) {
    if (!json.is_number_unsigned()) throw InputError("a size is not a whole number of bytes");
    size.count = json.get<std::uint64_t>();
}

void to_json(Json& json, const Note& note) {
    json = {{"code", note.code}, {"message", note.message}};
}

void from_json(const Json& json, Note& note) {
    note = {.code = json.at("code"), .message = json.at("message")};
}

Json json_of(const Fields& fields) {
    Json object = Json::object();
    for (const Field& field : fields) {
        std::visit(
            [&]<typename Type>(const Type& value) {
                if constexpr (std::is_same_v<Type, std::string>) {
                    put_exact(object, field.name, value);
                } else if constexpr (std::is_same_v<Type, std::monostate>) {
                    object[field.name] = nullptr;
                } else if constexpr (std::is_same_v<Type, Texts>) {
                    put_exact(object, field.name, join(value, std::string_view("\0", 1)));
                    object[field.name] = value;
                } else if constexpr (std::is_same_v<Type, Share>) {
                    object[field.name] = value.part;
                } else {
                    object[field.name] = value;
                }
            },
            field.value);
    }
    return object;
}

Fields fields_of(const Json& object) {
    Fields fields;
    for (const auto& [name, json] : object.get_ref<const Json::object_t&>()) {
        if (name.ends_with(exact_suffix)) continue;
        fields.set(name, value_of(object, name));
    }
    return fields;
}

void put_exact(Json& object, const std::string& name, std::string_view text) {
    object[name] = text;
    if (!is_utf8(text)) object[name + exact_suffix] = to_base64(text);
}

std::string exact_member(const Json& object, const std::string& name) {
    const auto encoded = optional_member<std::string>(object, name + exact_suffix);
    return encoded ? from_base64(*encoded) : object.at(name).get<std::string>();
}

Json new_document(std::string_view format, int version) {
    return {{"format", format}, {"version", version}};
}

void check_format(const Json& document, std::string_view format, int version) {
    if (!document.contains("format")) throw InputError("it does not name its format");
    if (document.at("format") != format) {
        throw InputError("its format is " + in_quotes(document.at("format").get<std::string>()));
    }
    if (const std::int64_t found = document.at("version"); found > version) {
        throw InputError(
            fmt::format("it has format version {}, and this program reads up to {}; use a newer fsshare",
                        found, version));
    }
}

std::string cause_of(const Json::exception& error) {
    const std::string_view message = error.what();
    return shortened(trimmed(message.substr(message.find(']') + 1)), longest_cause);
}

std::string json_line(Json json) {
    return text_of(std::move(json), -1);
}

std::string indented_json(Json json) {
    return text_of(std::move(json), 2);
}

Json parse_json(std::string_view text, const JsonLimits& limits) {
    ViewBuffer buffer(text);
    try {
        return read_json(buffer, {}, limits);
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("it is not valid JSON ({})", cause_of(error)));
    }
}

}  // namespace fsshare
