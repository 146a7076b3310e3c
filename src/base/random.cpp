#include "fsshare/base/random.hpp"

#include <random>

namespace fsshare {

std::uint32_t draw_number() {
    return std::random_device{}();
}

}  // namespace fsshare
