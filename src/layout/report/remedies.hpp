#pragma once

#include <vector>

#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// Whether the jumps that mending would remove add enough to the file's read time.
[[nodiscard]] bool is_worth_mending(const LayoutReport& report, const FileLayout& file);
/// False if its file system's free space is too small or too scattered to place it better.
[[nodiscard]] bool has_room_to_mend(const LayoutReport& report, const FileLayout& file);

/// For the `top` worst files that are worth mending and have room. The files of an image get none.
[[nodiscard]] std::vector<FileRemedy> remedies_for(const LayoutReport& report);

/// What it needs and its cautions, as one text.
[[nodiscard]] std::string terms_of(const Mending& remedy);

/// A word for the shell that starts with `/` or `./`.
[[nodiscard]] std::string with_directory(std::string_view path);

}  // namespace fsshare
