#include "fsshare/base/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {

std::string to_text(const Value& value) {
    struct Writer {
        std::string operator()(std::monostate /*unused*/) const { return "none"; }
        std::string operator()(bool flag) const { return flag ? "true" : "false"; }
        std::string operator()(std::int64_t count) const { return fmt::to_string(count); }
        std::string operator()(double number) const { return fmt::to_string(number); }
        std::string operator()(Bytes size) const { return exact_size(size); }
        std::string operator()(Share share) const { return fmt::format("{:.12g}%", share.part * 100); }
        std::string operator()(const std::string& text) const { return text; }
        std::string operator()(const Texts& texts) const { return join(texts, " and "); }
    };
    return std::visit(Writer{}, value);
}

void Fields::set(std::string_view name, Value value) {
    const auto field = std::ranges::find(fields_, name, &Field::name);
    if (field != fields_.end()) {
        field->value = std::move(value);
    } else {
        fields_.push_back({.name = std::string(name), .value = std::move(value)});
    }
}

const Value* Fields::find(std::string_view name) const {
    const auto field = std::ranges::find(fields_, name, &Field::name);
    return field != fields_.end() ? &field->value : nullptr;
}

const Value& Fields::at(std::string_view name) const {
    if (const Value* value = find(name)) return *value;
    throw std::out_of_range(fmt::format("there is no field \"{}\"", name));
}

std::optional<double> Fields::number(std::string_view name) const {
    if (const auto size = known<Bytes>(name)) return size->real();
    if (const auto count = known<std::int64_t>(name)) return static_cast<double>(*count);
    if (const auto share = known<Share>(name)) return share->part;
    return known<double>(name);
}

std::string to_text(const Fields& fields) {
    std::vector<std::string> parts;
    for (const Field& field : fields) parts.push_back(field.name + " = " + to_text(field.value));
    return join(parts, ", ");
}

std::string with_parameters(const Fields& parameters) {
    return parameters.empty() ? "" : " with " + to_text(parameters);
}

}  // namespace fsshare
