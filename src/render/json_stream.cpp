#include "fsshare/render/json_stream.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "fsshare/base/encoding.hpp"

namespace fsshare {

using namespace std::string_view_literals;

void JsonStream::new_line() {
    buffer_.append("\n    "sv.substr(0, 1 + 2 * depth_));
}

void JsonStream::start(std::string_view key) {
    if (buffer_.size() >= (64_KiB).count) {
        sink_({buffer_.data(), buffer_.size()});
        buffer_.clear();
    }
    if (!first_) buffer_.push_back(',');
    if (depth_ == 1 || (depth_ == 2 && in_list_)) {
        new_line();
    } else if (!first_) {
        buffer_.push_back(' ');
    }
    first_ = false;
    if (key.empty()) return;
    buffer_.push_back('"');
    buffer_.append(key);
    buffer_.append(R"(": )"sv);
}

void JsonStream::open(std::string_view key, char bracket) {
    start(key);
    buffer_.push_back(bracket);
    if (++depth_ == 2) in_list_ = bracket == '[';
    first_ = true;
}

void JsonStream::close(char bracket) {
    --depth_;
    if (!first_ && (depth_ == 0 || (depth_ == 1 && in_list_))) new_line();
    buffer_.push_back(bracket);
    first_ = false;
    if (depth_ > 0) return;
    buffer_.push_back('\n');
    sink_({buffer_.data(), buffer_.size()});
    buffer_.clear();
}

void JsonStream::text(std::string_view key, std::string_view value) {
    start(key);
    buffer_.push_back('"');
    const auto is_plain = [](char letter) {
        return static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
    };
    if (std::ranges::all_of(value, is_plain) && is_utf8(value)) {
        buffer_.append(value);
    } else {
        for (const char letter : readable(value)) {
            if (is_plain(letter)) {
                buffer_.push_back(letter);
            } else {
                fmt::format_to(fmt::appender(buffer_), "\\u{:04x}", static_cast<int>(letter));
            }
        }
    }
    buffer_.push_back('"');
}

void JsonStream::path(std::string_view key, std::string_view value) {
    text(key, value);
    if (!is_utf8(value)) text(std::string(key) + "_base64", to_base64(value));
}

void JsonStream::null(std::string_view key) {
    start(key);
    buffer_.append("null"sv);
}

void JsonStream::value(std::string_view key, bool flag) {
    start(key);
    buffer_.append(flag ? "true"sv : "false"sv);
}

void JsonStream::value(std::string_view key, std::uint64_t count) {
    start(key);
    const fmt::format_int written(count);
    buffer_.append(std::string_view(written.data(), written.size()));
}

void JsonStream::value(std::string_view key, double number) {
    if (!std::isfinite(number)) {
        null(key);
        return;
    }
    start(key);
    fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{}"), number);
}

void JsonStream::verbatim(std::string_view key, std::string_view json) {
    start(key);
    buffer_.append(json);
}

}  // namespace fsshare
