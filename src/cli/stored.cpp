#include "stored.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "fsshare/analysis/stored_report.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/input.hpp"
#include "fsshare/runner/result_file.hpp"
#include "fsshare/scenario/shipped.hpp"

namespace fsshare::cli {
namespace {

constexpr Bytes largest_report = 256_MiB;

/// A document that a tool has re-sorted may name its format only after its first few KiB.
std::string_view format_of(std::string_view head) {
    const std::size_t key = head.find("\"format\"");
    if (key == std::string_view::npos) {
        if (!trimmed(head).starts_with('{')) return {};
        return head.find("\"checks\"") != std::string_view::npos ? report_format : layout_format;
    }
    const std::size_t start = head.find('"', head.find(':', key));
    return start == std::string_view::npos ? std::string_view()
                                           : head.substr(start + 1, head.find('"', start + 1) - start - 1);
}

Report read_report(Input& input) {
    std::string text;
    for (std::string chunk = input.next_chunk(); !chunk.empty(); chunk = input.next_chunk()) {
        text += chunk;
        if (text.size() > largest_report.count) {
            throw InputError(
                fmt::format("{} is past the limit of {} for a report; give its result file instead",
                            input.name(), exact_size(largest_report)));
        }
    }
    return parse_report(text, input.name());
}

std::optional<Report> published_table(const std::string& name) {
    std::vector<std::string> names;
    for (const auto& [shipped, json] : published_tables()) {
        if (normal_word(shipped) == normal_word(name)) return parse_report(json, name);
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
    Input input(path_or_name);
    const std::string_view format = format_of(input.head());
    if (format == layout_format) return {.report = {}, .snapshot = read_snapshot(input)};
    if (format == report_format) return {.report = read_report(input), .snapshot = {}};
    const Result result = read_result(input);
    return {.report = analyse(result), .snapshot = {}, .damaged = !result.damaged_lines.empty()};
}

}  // namespace fsshare::cli
