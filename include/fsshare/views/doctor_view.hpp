#pragma once

#include "fsshare/doctor/doctor.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Diagnosis& diagnosis);

/// `fsshare-doctor`.
[[nodiscard]] std::string json_text_of(const Diagnosis& diagnosis);

}  // namespace fsshare
