#include <cstdint>
#include <cstdlib>

#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const target = std::getenv("FSSHARE_FUZZ");
    fsshare::test::try_input(target != nullptr ? target : "sizes",
                             {reinterpret_cast<const char*>(data), size});
    return 0;
}
