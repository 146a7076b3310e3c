#pragma once

#include <string>
#include <vector>

#include "fsshare/render/document.hpp"

namespace fsshare {

/// What `export-fio` wrote.
struct ExportedJobs {
    std::vector<std::string> paths;
};

[[nodiscard]] doc::Document document_of(const ExportedJobs& jobs);

/// `fsshare-fio-jobs`.
[[nodiscard]] std::string json_text_of(const ExportedJobs& jobs);

}  // namespace fsshare
