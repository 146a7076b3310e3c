#pragma once

#include <string>

namespace fsshare {

/// A warning. Scripts match the code; people read the message.
struct Note {
    std::string code;
    std::string message;
};

}  // namespace fsshare
