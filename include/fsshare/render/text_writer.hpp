#pragma once

#include <string>

#include "fsshare/render/document.hpp"

namespace fsshare {

struct TextStyle {
    bool colour = false;
    /// Prose wraps here; tables take what they need.
    std::size_t width = 100;
};

/// No control code in the document's text reaches the output.
[[nodiscard]] std::string write_text(const doc::Document& document, const TextStyle& style);

}  // namespace fsshare
