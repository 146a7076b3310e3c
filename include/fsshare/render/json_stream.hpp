#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <string_view>

#include "fsshare/base/quantity.hpp"
#include "fsshare/render/records.hpp"

namespace fsshare {

/// Writes JSON that is too large to build first. The members of the document, and the items of their
/// lists, each get a line; whatever is deeper stays on it. A key is empty for an item of a list.
class JsonStream {
public:
    explicit JsonStream(const TextSink& sink) : sink_(sink) {}

    template <typename Body>
    void object(std::string_view key, const Body& body) {
        open(key, '{');
        body();
        close('}');
    }

    /// An object for each item.
    template <typename Items, typename Body>
    void objects(std::string_view key, const Items& items, const Body& body) {
        list(key, [&] {
            for (const auto& item : items) object({}, [&] { body(item); });
        });
    }

    template <typename Body>
    void list(std::string_view key, const Body& body) {
        open(key, '[');
        body();
        close(']');
    }

    void text(std::string_view key, std::string_view value);
    /// With `KEY_base64` beside it if it is not UTF-8.
    void path(std::string_view key, std::string_view value);
    void null(std::string_view key);
    void value(std::string_view key, bool flag);
    void value(std::string_view key, std::uint64_t count);
    void value(std::string_view key, double number);
    /// A value that is written out already.
    void verbatim(std::string_view key, std::string_view json);
    void value(std::string_view key, Bytes size) { value(key, size.count); }
    void value(std::string_view key, Seconds time) { value(key, time.count()); }

    template <typename Type>
    void value(std::string_view key, const std::optional<Type>& known) {
        known ? value(key, *known) : null(key);
    }

private:
    void start(std::string_view key);
    void open(std::string_view key, char bracket);
    void close(char bracket);
    void new_line();

    const TextSink& sink_;
    fmt::memory_buffer buffer_;
    std::size_t depth_ = 0;
    bool first_ = true;
    /// Of the open member of the document: whether it is a list.
    bool in_list_ = false;
};

}  // namespace fsshare
