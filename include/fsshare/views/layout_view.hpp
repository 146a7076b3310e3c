#pragma once

#include <functional>
#include <string_view>

#include "fsshare/analysis/layout_diff.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

/// Without the extents.
[[nodiscard]] doc::Document document_of(const LayoutReport& report);
[[nodiscard]] doc::Document document_of(const LayoutDiff& diff);

/// The extents of every file, in parts that follow the report, so that they are never all in memory as text.
void list_extents(const LayoutReport& report, const std::function<void(const doc::Document&)>& take);

using TextSink = std::function<void(std::string_view)>;

/// `fsshare-layout`, streamed. A snapshot has the extents whatever the report's options say.
void write_json(const LayoutReport& report, const TextSink& sink, bool as_snapshot = false);

/// `fsshare-layout-diff`, streamed.
void write_json(const LayoutDiff& diff, const TextSink& sink);

}  // namespace fsshare
