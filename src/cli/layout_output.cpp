#include "layout_output.hpp"

#include <fmt/format.h>

#include "flag_values.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/scenario/key.hpp"
#include "fsshare/views/layout_view.hpp"
#include "output.hpp"

namespace fsshare::cli {
namespace {

Bytes speed_of(std::string written) {
    if (lower_case(written).ends_with("/s")) written.resize(written.size() - 2);
    // The least is there because a bare 150 is never meant as bytes.
    const Key key{.name = "--speed",
                  .type = KeyType::size,
                  .help = {},
                  .least = 1 << 14,
                  .most = std::int64_t{1} << 50U};
    return std::get<Bytes>(parse_value(key, written));
}

Seconds seek_of(const std::string& written) {
    try {
        return parse_duration(written);
    } catch (const InputError& error) {
        throw InputError(fmt::format("--seek: {}", error.what()));
    }
}

/// Holds files to `--fail-above`.
class LimitCheck {
public:
    explicit LimitCheck(std::optional<std::uint64_t> limit) : limit_(limit) {}

    void add(const LayoutReport& report, const FileLayout& file) {
        if (!limit_) return;
        const std::optional<std::uint64_t> fragments = report.measures_of(file).fragments();
        if (!fragments) ++unknown_;
        if (!fragments || *fragments <= *limit_) return;
        ++above_;
        if (*fragments > most_) std::tie(most_, worst_) = std::pair(*fragments, file.path);
    }

    [[nodiscard]] Status conclude(const std::vector<Skipped>& skipped) const {
        if (!skipped.empty()) {
            say(fmt::format("cannot read {}: {}{}", skipped.front().path, skipped.front().reason,
                            skipped.size() > 1 ? fmt::format(" (and {} more)", skipped.size() - 1) : ""));
        }
        if (unknown_ > 0) {
            say(fmt::format("warning: --fail-above cannot judge {} with unavailable fragments",
                            counted(unknown_, "file")));
        }
        if (above_ == 0) return skipped.empty() ? Status::done : Status::failed;
        say(fmt::format("{} above the limit of {}; {} has {}", counted(above_, "file"),
                        counted(limit_.value_or(0), "fragment"), worst_, most_));
        return Status::above_limit;
    }

private:
    std::optional<std::uint64_t> limit_;
    std::uint64_t above_ = 0;
    std::uint64_t unknown_ = 0;
    std::uint64_t most_ = 0;
    std::string_view worst_;
};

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
    if (flags.top) defaults.top = count_of("--top", *flags.top);
    if (flags.seek) defaults.model.seek = seek_of(*flags.seek);
    if (flags.speed) defaults.model.per_second = speed_of(*flags.speed);
    defaults.extents = defaults.extents || flags.extents;
    defaults.map = defaults.map || flags.map;
    return defaults;
}

void refuse_view_flags(const ViewFlags& flags, const std::string& path) {
    if (flags.top || flags.seek || flags.speed || flags.extents || flags.map) {
        throw InputError(
            path + " is the result of a run; --top, --seek, --speed, --extents and --map are for snapshots");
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
    LimitCheck check(limit);
    for (const FileLayout& file : layout.files) check.add(report, file);
    return check.conclude(layout.skipped);
}

Status show_diff(const Layout& before, const Layout& after, const LayoutOptions& options, Format format,
                 std::optional<std::uint64_t> limit) {
    const LayoutDiff diff = analyse(before, after, options);
    print_layout(diff, format);
    repeat_unless_seen(diff.warnings(), format);
    LimitCheck check(limit);
    for (const FileChange& change : diff.changes) {
        if (change.after != nullptr) check.add(diff.after, *change.after);
    }
    return check.conclude(diff.skipped());
}

}  // namespace fsshare::cli
