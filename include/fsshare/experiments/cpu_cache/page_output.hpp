#pragma once

#include "fsshare/experiments/cpu_cache/page_survey.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare::cpu_cache {

[[nodiscard]] doc::Document document_of(const PageSurvey& survey);

/// `fsshare-pages`.
[[nodiscard]] std::string json_text_of(const PageSurvey& survey);

}  // namespace fsshare::cpu_cache
