#include "expression.hpp"

#include <fmt/format.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>

#include "fsshare/base/error.hpp"

namespace fsshare::commands {
namespace {

PCRE2_SPTR code_units_of(std::string_view text) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    return reinterpret_cast<PCRE2_SPTR>(text.data());
}

std::string pcre_message_for(int error) {
    std::array<PCRE2_UCHAR, 256> message{};
    const int length = ::pcre2_get_error_message(error, message.data(), message.size());
    return {message.begin(), message.begin() + std::max(length, 0)};
}

}  // namespace

Expression::Expression(const std::string& text) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(::pcre2_compile(code_units_of(text), text.size(), PCRE2_MULTILINE, &error, &offset, nullptr),
                ::pcre2_code_free);
    if (!code_) throw InputError(fmt::format("{}, at letter {}", pcre_message_for(error), offset + 1));
    match_.reset(::pcre2_match_data_create_from_pattern(code_.get(), nullptr), ::pcre2_match_data_free);
}

std::uint32_t Expression::groups() const {
    return ::pcre2_get_ovector_count(match_.get()) - 1;
}

bool Expression::next_in(std::string_view text) {
    if (text.empty() || from_ > text.size()) return false;
    const int result =
        ::pcre2_match(code_.get(), code_units_of(text), text.size(), from_, 0, match_.get(), nullptr);
    if (result == PCRE2_ERROR_NOMATCH) return false;
    if (result < 0) throw InputError(pcre_message_for(result));
    text_ = text;
    from_ = std::max(from_ + 1, ::pcre2_get_ovector_pointer(match_.get())[1]);
    return true;
}

std::string_view Expression::group(int number) const {
    const PCRE2_SIZE* const ends = ::pcre2_get_ovector_pointer(match_.get());
    const auto index = static_cast<std::size_t>(number) * 2;
    return number < 0 || ends[index] == PCRE2_UNSET
               ? ""
               : text_.substr(ends[index], ends[index + 1] - ends[index]);
}

std::string_view Expression::group(const char* name) const {
    return group(::pcre2_substring_number_from_name(code_.get(), code_units_of(name)));
}

}  // namespace fsshare::commands
