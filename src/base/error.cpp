#include "fsshare/base/error.hpp"

#include <cerrno>
#include <system_error>

namespace fsshare {

bool is_out_of_space(int number) {
    return number == ENOSPC || number == EDQUOT;
}

std::string error_text(int number) {
    return std::generic_category().message(number);
}

SystemError::SystemError(int number, const std::string& context)
    : std::runtime_error(context + ": " + error_text(number)), number_(number) {}

}  // namespace fsshare
