#pragma once

#include <string>

// Absolute paths are compiled in one small unit, so that ccache can share the others between clones.
namespace fsshare::test {

/// Of a file or folder in the repository.
[[nodiscard]] std::string source_path(const std::string& relative);

[[nodiscard]] std::string fsshare_program();
[[nodiscard]] std::string fitful_program();
[[nodiscard]] std::string model_disk_program();

}  // namespace fsshare::test
