#pragma once

#include <functional>
#include <string_view>

#include "fsshare/layout/report/layout_diff.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"

namespace fsshare {

/// `/var/log · ext4`.
[[nodiscard]] std::string describe_place(const Layout& layout);

/// Only the web's has extents: the first few, as it is one page.
[[nodiscard]] doc::Document document_of(const LayoutReport& report,
                                        doc::Medium medium = doc::Medium::terminal);
[[nodiscard]] doc::Document document_of(const LayoutDiff& diff, doc::Medium medium = doc::Medium::terminal);

/// A picture of each volume before and after, for the web.
void add_pictures(doc::Document& document, const LayoutDiff& diff);

/// A row for each file, or for each extent if the options ask for those. They refer to their argument.
[[nodiscard]] doc::Records records_of(const LayoutReport& report);
[[nodiscard]] doc::Records records_of(const LayoutDiff& diff);

/// The extents of every file, in parts that follow the report, so that they are never all in memory as text.
void list_extents(const LayoutReport& report, const std::function<void(const doc::Document&)>& take);

/// `fsshare-layout`, streamed. A snapshot has the extents whatever the report's options say.
void write_json(const LayoutReport& report, const TextSink& sink, bool as_snapshot = false);

/// `fsshare-layout-diff`, streamed.
void write_json(const LayoutDiff& diff, const TextSink& sink);

/// Stores it in a new file, whole or not at all. Throws SystemError.
void store_snapshot(const Layout& layout, const LayoutOptions& options, const std::string& path);

}  // namespace fsshare
