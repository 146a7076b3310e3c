#pragma once

#include <string>

#include "fsshare/base/warnings.hpp"

namespace fsshare {

/// A warning. Scripts match the code; people read the message.
struct Note {
    std::string code;
    std::string message;
};

}  // namespace fsshare
