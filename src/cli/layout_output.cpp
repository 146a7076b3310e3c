#include "layout_output.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "flag_values.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/layout/report/gate.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/scenario/key.hpp"
#include "output.hpp"

namespace fsshare::cli {
namespace {

Seconds seek_of(const std::string& written) {
    try {
        return parse_duration(written);
    } catch (const InputError& error) {
        throw InputError(fmt::format("--seek: {}", error.what()));
    }
}

/// `fsshare` if a shell would find this very program by that name, and otherwise its whole path.
std::string own_name() {
    const std::optional<std::string> own = real_path("/proc/self/exe");
    const char* const folders = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe)
    for (const std::string_view folder : split(folders != nullptr ? folders : "", ':')) {
        const std::optional<std::string> found =
            real_path(std::string(folder.empty() ? "." : folder) + "/fsshare");
        if (found == own) return "fsshare";
        if (found) break;
    }
    return own.value_or("fsshare");
}

template <typename Subject>
Status conclude(const Subject& subject, const std::vector<Skipped>& skipped,
                std::optional<std::uint64_t> limit) {
    if (!skipped.empty()) {
        say(fmt::format("cannot read {}: {}{}", skipped.front().path, skipped.front().reason,
                        skipped.size() > 1 ? fmt::format(" (and {} more)", skipped.size() - 1) : ""));
    }
    if (limit && !passes(hold_fragments_to(*limit, subject))) return Status::above_limit;
    return skipped.empty() ? Status::done : Status::failed;
}

template <typename Subject>
void print_layout(const Subject& subject, Format format) {
    if (format == Format::json) {
        write_json(subject, print);
    } else if (format == Format::csv) {
        write_csv(records_of(subject), print);
    } else {
        print_document(document_of(subject, medium_of(format)), format);
    }
}

/// A report on the terminal has shown them already; one in a file or a pipe may never be read by a person.
void repeat_unless_seen(const std::vector<Note>& warnings, Format format) {
    if (format != Format::text || !output_is_terminal()) repeat_warnings(warnings);
}

}  // namespace

LayoutOptions layout_options(const ViewFlags& flags, LayoutOptions defaults) {
    if (flags.format == Format::csv && (flags.map || flags.depth)) {
        say("warning: CSV has only a row for each file, so --map and --depth do nothing");
    }
    if (flags.top) defaults.top = count_of("--top", *flags.top);
    if (flags.seek) defaults.model.seek = seek_of(*flags.seek);
    defaults.seek_was_given = defaults.seek_was_given || flags.seek;
    if (flags.depth) defaults.depth = count_of("--depth", *flags.depth);
    if (flags.speed) defaults.model.per_second = rate_of("--speed", *flags.speed);
    defaults.extents = defaults.extents || flags.extents;
    defaults.map = defaults.map || flags.map;
    defaults.program = own_name();
    return defaults;
}

void refuse_view_flags(const ViewFlags& flags, const std::string& path) {
    if (flags.top || flags.seek || flags.speed || flags.extents || flags.map || flags.depth ||
        !flags.exclude.empty()) {
        throw InputError(path +
                         " is the result of a run; --top, --seek, --speed, --extents, --map, --depth and "
                         "--exclude are for snapshots");
    }
}

std::optional<std::uint64_t> fragment_limit(const std::optional<std::string>& written) {
    return written ? std::optional(count_of("--fail-above", *written)) : std::nullopt;
}

Status show_layout(const Layout& layout, const LayoutOptions& options, Format format,
                   std::optional<std::uint64_t> limit) {
    const LayoutReport report = analyse(layout, options);
    print_layout(report, format);
    if (options.extents && (format == Format::text || format == Format::markdown)) {
        list_extents(report, [format, style = output_style()](const doc::Document& part) {
            print(format == Format::text ? "\n" + write_text(part, style) : write_markdown(part, true));
        });
    }
    repeat_unless_seen(report.warnings, format);
    return conclude(report, layout.skipped, limit);
}

Status show_diff(const Layout& before, const Layout& after, const LayoutOptions& options, Format format,
                 std::optional<std::uint64_t> limit) {
    const LayoutDiff diff = analyse(before, after, options);
    print_layout(diff, format);
    repeat_unless_seen(diff.warnings(), format);
    return conclude(diff, diff.skipped(), limit);
}

void refuse_details(const ReportDetails& details, const std::string& path) {
    if (details.all || details.latency || details.spread) {
        throw InputError(
            path + " is a layout's snapshot; --details, --latency and --spread are for the results of runs");
    }
}

}  // namespace fsshare::cli
