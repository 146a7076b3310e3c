#include "own_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "expression.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "line_reading.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

struct KnownFigure {
    const char* program;
    OwnFigure figure;
};

const std::vector<KnownFigure>& known_figures() {
    using Of = OwnFigure::Of;
    static const std::vector<KnownFigure> all{
        {"pgbench", {"tps", Better::higher, {R"(^tps = (?<value>[\d.]+))"}}},
        {"pgbench",
         {"latency",
          Better::lower,
          {R"(^latency average = (?<value>[\d.]+) (?<unit>ms))"},
          Of::last,
          Unit::seconds}},
        {"sysbench",
         {"rate",
          Better::higher,
          {R"(total time: +(?<per>[\d.]+)s\s+total number of events: +(?<value>\d+))"}}},
        {"sysbench",
         {"tail-latency",
          Better::lower,
          {R"(Latency \((?<unit>ms)\):[^%]*?\d+th percentile: +(?<value>[\d.]+))"},
          Of::last,
          Unit::seconds}},
        {"wrk", {"rate", Better::higher, {R"(^Requests/sec: +(?<value>[\d.]+))"}}},
        {"wrk",
         {"tail-latency",
          Better::lower,
          {R"(^ +99% +(?<value>[\d.]+)(?<unit>[a-z]+))"},
          Of::last,
          Unit::seconds}},
        {"fio",
         {"iops",
          Better::higher,
          {R"("iops" : (?<value>[\d.]+))", R"(^ +(?:read|write|trim): IOPS=(?<value>[\d.]+)(?<unit>[kM]?))"},
          Of::sum}},
        {"fio",
         {"tail-latency",
          Better::lower,
          {R"-("c?lat_(?<unit>ns)" : \{[^}]*?"99\.0+" : (?<value>\d+))-",
           R"(percentiles \((?<unit>[a-z]+)\):[^%]*? 99\.00th=\[ *(?<value>\d+)\])"},
          Of::largest,
          Unit::seconds}},
    };
    return all;
}

/// Programs choose a unit by the size of the figure, so it may change from round to round.
std::optional<double> factor_of(std::string_view unit) {
    constexpr auto factors = std::to_array<std::pair<std::string_view, double>>(
        {{"", 1},         {"%", 1},       {"k", 1e3},   {"K", 1e3},   {"M", 1e6},     {"G", 1e9},
         {"ns", 1e-9},    {"nsec", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"usec", 1e-6}, {"ms", 1e-3},
         {"msec", 1e-3},  {"s", 1},       {"sec", 1},   {"m", 60},    {"min", 60},    {"h", 3600},
         {"B", 1},        {"kB", 1e3},    {"KB", 1e3},  {"MB", 1e6},  {"GB", 1e9},    {"KiB", 0x1p10},
         {"MiB", 0x1p20}, {"GiB", 0x1p30}});
    if (unit.ends_with("/s")) unit.remove_suffix(2);
    const auto* const found = std::ranges::find(factors, unit, [](const auto& entry) { return entry.first; });
    return found != factors.end() ? std::optional(found->second) : std::nullopt;
}

/// `1,234.5`, `1.234,5` and `12,5`, as C writes them.
std::string without_commas(std::string text) {
    const std::size_t comma = text.rfind(',');
    const std::size_t point = text.rfind('.');
    if (comma == std::string::npos) return text;
    const std::size_t digits =
        std::min(text.find_first_not_of("0123456789", comma + 1), text.size()) - comma - 1;
    const bool is_alone = text.find(',') == comma;
    if (point == std::string::npos && is_alone && digits == 3 && !text.starts_with("0,")) {
        throw InputError(
            fmt::format("the comma in {} may part thousands or decimals; run the command with LC_ALL=C",
                        in_quotes(text)));
    }
    if (is_alone && (point == std::string::npos || point < comma)) {
        std::erase(text, '.');
        std::ranges::replace(text, ',', '.');
    }
    std::erase(text, ',');
    return text;
}

double number_in(std::string_view found, std::string_view unit = {}) {
    const std::string text = without_commas(std::string(trimmed(found))) + std::string(unit);
    double number = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::optional<double> factor = factor_of(trimmed(rest));
    if (error != std::errc() || !factor || !std::isfinite(number * *factor) || number < 0)
        throw InputError(in_quotes(found) + " is no number of 0 or more");
    return number * *factor;
}

OwnFigure asked_figure(const char* key, const std::string& written) {
    const auto refusal = [&](const std::string& cause) {
        return InputError(fmt::format("{} {}: {}", key, in_quotes(written), cause));
    };
    const std::size_t equals = written.find('=');
    const std::string name(trimmed(std::string_view(written).substr(0, equals)));
    if (equals == std::string::npos || name.empty() || name.find_first_of(R"(\()[]^$*)") != std::string::npos)
        throw refusal(R"(write NAME=REGEX, as in 'rows=(\d+) rows')");
    const std::string expression = written.substr(equals + 1);
    std::uint32_t groups = 0;
    try {
        groups = Expression(expression).groups();
    } catch (const InputError& error) {
        throw refusal(std::string("the expression is wrong: ") + error.what());
    }
    if (groups != 1) {
        throw refusal(fmt::format(
            "the expression has {}, and needs one: the brackets around the number. (?:…) makes none",
            counted(groups, "group")));
    }
    return {.name = name,
            .better = key[0] == 'h' ? Better::higher : Better::lower,
            .expressions = {expression},
            .is_asked = true};
}

double value_of_match(const OwnFigure& figure, const Expression& match) {
    if (figure.is_asked) return number_in(match.group(1));
    const double per = match.group("per").empty() ? 1 : number_in(match.group("per"));
    return per > 0 ? number_in(match.group("value"), match.group("unit")) / per : 0;
}

}  // namespace

Compared OwnFigure::compared() const {
    return {.reading = reading::figure_prefix + name, .name = name, .unit = unit, .better = better};
}

std::vector<OwnFigure> own_figures_of(const Fields& workload) {
    std::vector<OwnFigure> figures;
    for (const char* key : {"higher", "lower"}) {
        for (const std::string& written : texts_at(workload, key)) {
            OwnFigure figure = asked_figure(key, written);
            if (std::ranges::count(figures, figure.name, &OwnFigure::name) > 0) {
                throw InputError(
                    fmt::format("two figures are named {}; give each its own name", in_quotes(figure.name)));
            }
            if (figures.size() == most_own_figures) {
                throw InputError(
                    fmt::format("there are more figures than the limit of {}", most_own_figures));
            }
            figures.push_back(std::move(figure));
        }
    }
    const Texts commands = texts_at(workload, "commands");
    for (const auto& [program, figure] : known_figures()) {
        if (!commands.empty() && figures.size() < most_own_figures &&
            runs_program(commands.front(), program) &&
            std::ranges::count(figures, figure.name, &OwnFigure::name) == 0)
            figures.push_back(figure);
    }
    return figures;
}

std::optional<double> find_in(const OwnFigure& figure, std::string_view text) {
    std::optional<double> found;
    for (auto written = figure.expressions.begin(); !found && written != figure.expressions.end();
         ++written) {
        for (Expression expression(*written); expression.next_in(text);) {
            const double value = value_of_match(figure, expression);
            const double before = figure.of == OwnFigure::Of::last ? 0 : found.value_or(0);
            found = figure.of == OwnFigure::Of::sum ? before + value : std::max(before, value);
        }
    }
    return found;
}

}  // namespace fsshare::commands
