#include "fsshare/base/compared.hpp"

#include <fmt/format.h>

#include "fsshare/base/json.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {

// The first stands for one that a later release has stored.
NLOHMANN_JSON_SERIALIZE_ENUM(Unit, {{Unit::number, "number"},
                                    {Unit::seconds, "seconds"},
                                    {Unit::bytes, "bytes"},
                                    {Unit::bytes_per_second, "bytes_per_second"},
                                    {Unit::count, "count"},
                                    {Unit::share, "share"},
                                    {Unit::amount, "amount"}})

std::string text_of(double number, Unit unit) {
    switch (unit) {
        case Unit::seconds: return format_duration(Seconds(number));
        case Unit::bytes: return rounded_sum(number);
        case Unit::bytes_per_second: return format_rate(number);
        case Unit::count: return format_count(number);
        case Unit::share: return fmt::format("{:.0f}%", number * 100);
        case Unit::amount:
            return number < 100 ? fmt::format("{:#.3g}", number) : fmt::format("{:.0f}", number);
        case Unit::number:
        case Unit::text: break;
    }
    return fmt::format("{:.1f}", number);
}

void put_compared(Json& table, const Compared& compared) {
    if (compared.is_time()) return;
    table["figure"] = {{"reading", compared.reading},
                       {"name", compared.name},
                       {"unit", compared.unit},
                       {"better", compared.better == Better::higher ? "higher" : "lower"}};
}

Compared compared_in(const Json& table) {
    if (!table.contains("figure")) return {};
    const Json& figure = table.at("figure");
    return {.reading = figure.at("reading"),
            .name = figure.at("name"),
            .unit = figure.at("unit"),
            .better = figure.at("better") == "higher" ? Better::higher : Better::lower};
}

}  // namespace fsshare
