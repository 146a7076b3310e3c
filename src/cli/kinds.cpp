#include "kinds.hpp"

#include "fsshare/experiments/files/workload.hpp"

namespace fsshare::cli {

std::span<const Schema> all_schemas() {
    static const std::vector<Schema> schemas{files::schema()};
    return schemas;
}

}  // namespace fsshare::cli
