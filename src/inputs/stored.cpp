#include "fsshare/inputs/stored.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>

#include "format_name.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/input.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/result/result_file.hpp"
#include "fsshare/result/result_format.hpp"
#include "fsshare/scenario/shipped.hpp"

namespace fsshare {
namespace {

constexpr Bytes largest_report = 256_MiB;

std::string format_of(Input& input) {
    try {
        if (input.is_empty()) throw InputError("it is empty");
        std::string format = read_format_name(input, largest_report);
        // Only a snapshot may be larger than that.
        if (input.copied() > largest_report) format = layout_format;
        if (format.empty()) throw InputError("it does not name its format");
        if (format != layout_format && format != report_format && format != result_format)
            throw InputError("its format is " + in_quotes(format));
        input.rewind();
        return format;
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {} as a result, a report or a snapshot: {}", input.name(),
                                     error.what()));
    }
}

Report read_report(Input& input) {
    std::string text;
    for (std::string chunk = input.next_chunk(); !chunk.empty(); chunk = input.next_chunk()) {
        if (text.size() + chunk.size() > largest_report.count) {
            throw InputError(
                fmt::format("{} is past the limit of {} for a report; give its result file instead",
                            input.name(), exact_size(largest_report)));
        }
        // Left to itself, a string could grow to nearly twice the limit.
        text.reserve(std::bit_ceil(text.size() + chunk.size()));
        text += chunk;
    }
    return parse_report(text, input.name(), rules_of);
}

std::optional<Report> published_table(const std::string& name) {
    std::vector<std::string> names;
    for (const auto& [shipped, json] : published_tables()) {
        if (normal_word(shipped) == normal_word(name)) return parse_report(json, name, rules_of);
        names.emplace_back(shipped);
    }
    if (!name.starts_with("thesis/")) return std::nullopt;
    throw InputError(fmt::format("{} is neither a file nor a published table; {}", in_quotes(name),
                                 suggestion(name, names)));
}

}  // namespace

Stored read_stored(const std::string& path_or_name) {
    if (::access(path_or_name.c_str(), F_OK) != 0) {
        if (auto table = published_table(path_or_name)) return {.report = std::move(table), .snapshot = {}};
    }
    Input input(path_or_name, Input::Rewinding::once);
    const std::string format = format_of(input);
    if (format == layout_format) return {.report = {}, .snapshot = read_snapshot(input)};
    if (format == report_format) return {.report = read_report(input), .snapshot = {}};
    const Result result = read_result(input);
    return {.report = analyse(result), .snapshot = {}, .damaged = !result.damaged_lines.empty()};
}

}  // namespace fsshare
