#include "paths.hpp"

namespace fsshare::test {

std::string source_path(const std::string& relative) {
    return FSSHARE_SOURCE "/" + relative;
}

std::string fsshare_program() {
    return FSSHARE_PROGRAM;
}

std::string fitful_program() {
    return FITFUL_PROGRAM;
}

std::string model_disk_program() {
    return MODEL_DISK_PROGRAM;
}

}  // namespace fsshare::test
