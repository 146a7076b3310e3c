#pragma once

#include "fsshare/doctor/doctor.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Diagnosis& diagnosis);

/// `fsshare-doctor`.
[[nodiscard]] std::string json_text_of(const Diagnosis& diagnosis);

/// Adds a heading and each check with its advice, unless there are none.
void add_checks(doc::Document& document, const std::vector<Check>& checks, const char* heading);

}  // namespace fsshare
