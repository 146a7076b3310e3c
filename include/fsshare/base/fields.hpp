#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// A part of a whole: a percentage for people, and a number from 0 to 1 for programs.
struct Share {
    double part = 0;

    friend auto operator<=>(const Share&, const Share&) = default;
};

/// Several texts that are one value, such as the commands of a trial.
using Texts = std::vector<std::string>;

/// `std::monostate` is "unknown" or "none": null in JSON.
using Value = std::variant<std::monostate, bool, std::int64_t, double, Bytes, Share, std::string, Texts>;

/// As a table or a message shows it.
[[nodiscard]] std::string to_text(const Value& value);

template <typename Type>
[[nodiscard]] Value value_or_null(const std::optional<Type>& known) {
    return known ? Value(*known) : Value();
}

struct Field {
    std::string name;
    Value value;

    friend bool operator==(const Field&, const Field&) = default;
};

/// A few named values that keep their order: a workload, a cell's parameters, a trial's readings.
class Fields {
public:
    Fields() = default;
    Fields(std::initializer_list<Field> fields) : fields_(fields) {}

    void set(std::string_view name, Value value);
    [[nodiscard]] const Value* find(std::string_view name) const;

    /// For a field that is certain to be there.
    [[nodiscard]] const Value& at(std::string_view name) const;
    template <typename Type>
    [[nodiscard]] const Type& get(std::string_view name) const {
        return std::get<Type>(at(name));
    }

    /// Nothing if the field is missing, null or of another type.
    template <typename Type>
    [[nodiscard]] std::optional<Type> known(std::string_view name) const {
        const Type* value = std::get_if<Type>(find(name));
        return value != nullptr ? std::optional(*value) : std::nullopt;
    }

    /// Any kind of number.
    [[nodiscard]] std::optional<double> number(std::string_view name) const;

    [[nodiscard]] auto begin() const { return fields_.begin(); }
    [[nodiscard]] auto end() const { return fields_.end(); }
    [[nodiscard]] std::size_t size() const { return fields_.size(); }
    [[nodiscard]] bool empty() const { return fields_.empty(); }

    friend bool operator==(const Fields&, const Fields&) = default;

private:
    std::vector<Field> fields_;
};

/// `files = 4, block_size = 32 KiB`.
[[nodiscard]] std::string to_text(const Fields& fields);

/// ` with files = 4`, to follow the name of a cell; empty if it has no parameters.
[[nodiscard]] std::string with_parameters(const Fields& parameters);

}  // namespace fsshare
