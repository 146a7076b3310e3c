#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>

namespace fsshare {

using Seconds = std::chrono::duration<double>;

/// A size or an offset. Sums and products saturate, so that an absurd plan never looks small.
struct Bytes {
    std::uint64_t count = 0;

    static constexpr Bytes max() { return {std::numeric_limits<std::uint64_t>::max()}; }
    [[nodiscard]] constexpr double real() const { return static_cast<double>(count); }

    friend constexpr auto operator<=>(const Bytes&, const Bytes&) = default;
    friend constexpr Bytes operator+(Bytes a, Bytes b) {
        return __builtin_add_overflow(a.count, b.count, &a.count) ? max() : a;
    }
    friend constexpr Bytes operator*(Bytes a, std::uint64_t factor) {
        return __builtin_mul_overflow(a.count, factor, &a.count) ? max() : a;
    }
    friend constexpr Bytes operator-(Bytes a, Bytes b) { return {a.count - b.count}; }
    friend constexpr Bytes operator/(Bytes a, std::uint64_t divisor) { return {a.count / divisor}; }
    friend constexpr Bytes operator%(Bytes a, Bytes b) { return {a.count % b.count}; }
    constexpr Bytes& operator+=(Bytes other) { return *this = *this + other; }
};

/// How many units cover `size`; the last may be partly used.
constexpr std::uint64_t units_covering(Bytes size, Bytes unit) {
    return (size.count / unit.count) + (size.count % unit.count != 0 ? 1 : 0);
}

constexpr Bytes round_up(Bytes size, Bytes unit) {
    return unit * units_covering(size, unit);
}

constexpr Bytes operator""_KiB(unsigned long long count) {
    return {count << 10U};
}
constexpr Bytes operator""_MiB(unsigned long long count) {
    return {count << 20U};
}
constexpr Bytes operator""_GiB(unsigned long long count) {
    return {count << 30U};
}

/// The kernel's unit for offsets and traffic, whatever a device's own is.
constexpr Bytes sector{512};

}  // namespace fsshare
