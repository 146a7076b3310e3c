#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>

namespace fsshare {

/// A `number` has one decimal, and an `amount` of anything three digits or more.
enum class Unit : std::uint8_t { seconds, bytes, bytes_per_second, count, number, share, text, amount };
enum class Better : bool { lower, higher };

[[nodiscard]] std::string text_of(double number, Unit unit);

/// What the cells of a table compare. Their ratio is above 1 where the variant is worse.
struct Compared {
    /// The reading of each trial; empty for its time.
    std::string reading = {};
    /// What sentences call it.
    std::string name = {};
    Unit unit = Unit::seconds;
    Better better = Better::lower;

    [[nodiscard]] bool is_time() const { return reading.empty(); }
    friend bool operator==(const Compared&, const Compared&) = default;
};

/// As the member `figure` of a stored table, which one that compares times lacks.
void put_compared(nlohmann::ordered_json& table, const Compared& compared);
[[nodiscard]] Compared compared_in(const nlohmann::ordered_json& table);

}  // namespace fsshare
