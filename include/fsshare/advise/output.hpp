#pragma once

#include "fsshare/advise/advice.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Advice& advice, doc::Medium medium = doc::Medium::terminal);

/// A row for each block size and each remedy.
[[nodiscard]] doc::Records records_of(const Advice& advice);

/// `fsshare-advice`.
[[nodiscard]] std::string json_text_of(const Advice& advice);

}  // namespace fsshare
