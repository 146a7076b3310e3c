#pragma once

#include <string>
#include <vector>

#include "fsshare/experiments/files/fio_export.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare::files {

/// What `export-fio` wrote.
struct ExportedJobs {
    std::vector<std::string> paths;
};

/// Writes all of them into the directory, or none. No file is replaced.
[[nodiscard]] ExportedJobs write_job_files(const std::vector<FioJob>& jobs, const std::string& directory);

[[nodiscard]] doc::Document document_of(const ExportedJobs& jobs);

/// `fsshare-fio-jobs`.
[[nodiscard]] std::string json_text_of(const ExportedJobs& jobs);

}  // namespace fsshare::files
