#pragma once

#include "fsshare/mend/mend.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"

namespace fsshare::mend {

/// With the layout from `before`, it has pictures, which only the web can show.
[[nodiscard]] doc::Document document_of(const Account& account, const Layout* before);

/// A row for each file that was worth mending. It refers to its argument.
[[nodiscard]] doc::Records records_of(const Account& account);

/// `fsshare-mend`, streamed.
void write_json(const Account& account, const TextSink& sink);

}  // namespace fsshare::mend
