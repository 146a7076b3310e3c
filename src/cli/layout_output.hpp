#pragma once

#include <optional>

#include "commands.hpp"
#include "fsshare/layout/snapshot.hpp"

// What the commands that show layouts share.

namespace fsshare::cli {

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

}  // namespace fsshare::cli
