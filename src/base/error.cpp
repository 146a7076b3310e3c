#include "fsshare/base/error.hpp"

#include <system_error>

namespace fsshare {

std::string error_text(int number) {
    return std::generic_category().message(number);
}

SystemError::SystemError(int number, const std::string& context)
    : std::runtime_error(context + ": " + error_text(number)), number_(number) {}

}  // namespace fsshare
