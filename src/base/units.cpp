#include "fsshare/base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

// Holds the digits of any 64-bit size times the largest unit.
__extension__ using Wide = unsigned __int128;
constexpr std::size_t max_size_digits = 22;
constexpr std::array<std::string_view, 7> size_units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

std::optional<unsigned> suffix_shift(std::string_view written) {
    const std::string suffix = lower_case(trimmed(written));
    if (suffix.empty() || suffix == "b" || suffix == "byte" || suffix == "bytes") return 0;
    const std::size_t power = std::string_view("kmgtp").find(suffix.front());
    const std::string_view rest = std::string_view(suffix).substr(1);
    if (power == std::string_view::npos || !(rest.empty() || rest == "i" || rest == "b" || rest == "ib")) {
        return std::nullopt;
    }
    return 10 * (static_cast<unsigned>(power) + 1);
}

void refuse_comma(std::string_view text) {
    if (text.find(',') == std::string_view::npos) return;
    throw InputError(fmt::format(
        "{} has a comma; write decimals with a point, and thousands without a separator", in_quotes(text)));
}

/// Nothing unless the text is a number that is not negative, and then that unit.
std::optional<double> number_before(std::string_view unit, std::string_view text) {
    constexpr double absurd = 1e15;
    refuse_comma(text);
    const std::string_view bare = trimmed(text);
    double number = 0;
    const auto [end, error] = std::from_chars(bare.begin(), bare.end(), number);
    const bool valid = error == std::errc{} && number >= 0 && number < absurd;
    return valid && lower_case(trimmed({end, bare.end()})) == unit ? std::optional(number) : std::nullopt;
}

std::string three_digits(double value) {
    if (value >= 99.95) return fmt::format("{:.0f}", value);
    return fmt::format("{:.3g}", value);
}

Bytes size_in(std::string_view text, bool drops_fraction) {
    refuse_comma(text);
    const std::string_view bare = trimmed(text);
    if (bare.find("\u00a0") != std::string_view::npos || bare.find("\u202f") != std::string_view::npos) {
        throw InputError(in_quotes(text) + " has a no-break space; type a plain one");
    }
    if (bare.starts_with("“") || bare.starts_with("‘") || bare.starts_with("„")) {
        throw InputError(in_quotes(text) + " has curly quotes; leave them out");
    }
    const std::string_view number = bare.substr(0, bare.find_first_not_of("0123456789."));
    const std::optional<unsigned> shift = suffix_shift(bare.substr(number.size()));
    if (!shift || number.empty() || number.back() == '.' || number.find('.') != number.rfind('.')) {
        throw InputError(
            fmt::format(R"({} is not a size; write one like 32768, "32KiB" or "1.5MiB")", in_quotes(text)));
    }
    if (number.size() > max_size_digits) throw InputError(in_quotes(text) + " has too many digits");

    Wide digits = 0;
    Wide scale = 1;
    bool in_fraction = false;
    for (const char digit : number) {
        if (digit == '.') {
            in_fraction = true;
            continue;
        }
        digits = digits * 10 + static_cast<unsigned>(digit - '0');
        if (in_fraction) scale *= 10;
    }
    const Wide scaled = digits << *shift;
    if (scaled / scale > Wide{std::numeric_limits<std::int64_t>::max()}) {
        throw InputError(in_quotes(text) + " is too large");
    }
    const Bytes size{static_cast<std::uint64_t>(scaled / scale)};
    if ((scaled % scale != 0 && !drops_fraction) || (in_fraction && *shift == 0)) {
        throw InputError(fmt::format("{} is not a whole number of bytes; write {} or use a smaller unit",
                                     in_quotes(text), size.count));
    }
    return size;
}

}  // namespace

Bytes parse_size(std::string_view text) {
    return size_in(text, false);
}

Bytes parse_rate(std::string_view text) {
    return size_in(lower_case(trimmed(text)).ends_with("/s") ? text.substr(0, text.rfind('/')) : text, true);
}

double parse_percent(std::string_view text) {
    if (const auto percent = number_before("%", text)) return *percent / 100;
    throw InputError(fmt::format(R"({} is not a percentage; write one like "5%")", in_quotes(text)));
}

Seconds parse_duration(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, double>, 7> units{
        {{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}}};
    for (const auto& [unit, seconds] : units) {
        if (const auto number = number_before(unit, text)) return Seconds(*number * seconds);
    }
    throw InputError(
        fmt::format("{} is not a time; write one with its unit, like 8ms, 90s or 2min", in_quotes(text)));
}

std::string exact_size(Bytes size) {
    for (std::size_t power = size_units.size() - 1; power > 0; --power) {
        const std::uint64_t unit = std::uint64_t{1} << (10 * power);
        if (size.count >= unit && size.count % (unit / 4) == 0) {
            return fmt::format("{} {}", size.real() / static_cast<double>(unit), size_units.at(power));
        }
    }
    return fmt::format("{} B", size.count);
}

std::string size_to_type(Bytes size) {
    std::string word = exact_size(size);
    std::erase(word, ' ');
    return word;
}

std::string rounded_size(Bytes size) {
    return rounded_sum(size.real());
}

std::string rounded_sum(double bytes) {
    std::size_t power = 0;
    for (; bytes >= 1023.5 && power + 1 < size_units.size(); ++power) bytes /= 1024;
    return fmt::format("{} {}", three_digits(bytes), size_units.at(power));
}

std::string format_rate(double bytes_per_second) {
    return three_digits(bytes_per_second / (1_MiB).real()) + " MiB/s";
}

std::string format_count(double count) {
    if (count < 999.5) return fmt::format("{:.0f}", count);
    std::string_view suffixes = "kMGTPE";
    count /= 1000;
    for (; count >= 999.5 && suffixes.size() > 1; suffixes.remove_prefix(1)) count /= 1000;
    return fmt::format("{:.{}f}{}", count, count < 9.95 ? 1 : 0, suffixes.front());
}

std::string format_duration(Seconds duration) {
    const double seconds = duration.count();
    if (seconds < 0.9995e-6) return three_digits(seconds * 1e9) + " ns";
    if (seconds < 0.9995e-3) return three_digits(seconds * 1e6) + " µs";
    if (seconds < 0.9995) return three_digits(seconds * 1e3) + " ms";
    if (seconds < 9.995) return three_digits(seconds) + " s";
    if (seconds < 59.5) return fmt::format("{:.2g} s", seconds);
    const double whole = std::round(seconds);
    if (whole < 3600) {
        return fmt::format("{:.0f} min {:02.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
    }
    const double minutes = std::round(seconds / 60);
    return fmt::format("{:.0f} h {:02.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string format_ratio(double ratio) {
    if (ratio < 0.1 || ratio >= 1e5) return fmt::format("{:.2g}", ratio);
    if (ratio >= 99.95) return fmt::format("{:.0f}", ratio);
    return fmt::format("{:.{}f}", ratio, ratio < 9.995 ? 2 : 1);
}

std::string format_bound(double ratio) {
    if (ratio < 0.001) return "<0.001";
    return ratio > 1000 ? ">1000" : format_ratio(ratio);
}

std::string format_percent(double share) {
    return three_digits(share * 100) + "%";
}

}  // namespace fsshare
