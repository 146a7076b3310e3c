#pragma once

#include <optional>

#include "fsshare/layout/snapshot.hpp"
#include "subcommand.hpp"

// What the commands that show layouts share.

namespace fsshare::cli {

/// How to show a layout, as it was written.
struct ViewFlags {
    std::optional<std::string> top;
    std::optional<std::string> seek;
    std::optional<std::string> speed;
    std::optional<std::string> depth;
    std::vector<std::string> exclude;
    bool extents = false;
    bool map = false;
    Format format = Format::text;
};

template <typename Options>
void declare_selection_and_model(Subcommand<Options>& command) {
    command
        .option("--exclude", &ViewFlags::exclude, "GLOB",
                "Leave out what has this name or, with a slash, this path; may be repeated")
        ->allow_extra_args(false);
    command.option("--seek", &ViewFlags::seek, "TIME", "The model's seek time (default: 8ms)");
    command.option("--speed", &ViewFlags::speed, "SIZE",
                   "What the model reads in a second (default: 150MiB)");
}

template <typename Options>
void declare_view(Subcommand<Options>& command, bool of_one_layout) {
    if (of_one_layout) {
        command.flag("--extents", &ViewFlags::extents, "List every file's extents");
        command.option("--depth", &ViewFlags::depth, "N",
                       "List directories down to N levels, each with all that lies below it");
    }
    command.flag("--map", &ViewFlags::map, "Draw the disk, with a letter for each file");
    command.option("--top", &ViewFlags::top, "N", "How many of the worst files to list (default: 10)");
    declare_selection_and_model(command);
}

/// `defaults`, changed by whatever was given. Throws InputError.
[[nodiscard]] LayoutOptions layout_options(const ViewFlags& flags, LayoutOptions defaults = {});

/// Throws InputError if any is given, as `path` is no snapshot.
void refuse_view_flags(const ViewFlags& flags, const std::string& path);

/// The fragments of `--fail-above`. Throws InputError.
[[nodiscard]] std::optional<std::uint64_t> fragment_limit(const std::optional<std::string>& written);

/// Both print the report, repeat its warnings on standard error where needed, and return the exit status.
Status show_layout(const Layout& layout, const LayoutOptions& options, Format format,
                   std::optional<std::uint64_t> limit = {});
Status show_diff(const Layout& before, const Layout& after, const LayoutOptions& options, Format format,
                 std::optional<std::uint64_t> limit);

/// Throws InputError if any is given, as `path` is a snapshot.
void refuse_details(const ReportDetails& details, const std::string& path);

}  // namespace fsshare::cli
