#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;
struct pcre2_real_match_data_8;

namespace fsshare::commands {

/// A regular expression of PCRE2, and its last match. Faults are thrown as InputError.
class Expression {
public:
    explicit Expression(const std::string& text);

    [[nodiscard]] std::uint32_t groups() const;

    /// Goes on to the next match in `text`. False if there is none.
    bool next_in(std::string_view text);

    /// Empty if there is no such group, or it took no part.
    [[nodiscard]] std::string_view group(int number) const;
    [[nodiscard]] std::string_view group(const char* name) const;

private:
    std::shared_ptr<pcre2_real_code_8> code_;
    std::shared_ptr<pcre2_real_match_data_8> match_;
    std::string_view text_;
    std::size_t from_ = 0;
};

}  // namespace fsshare::commands
