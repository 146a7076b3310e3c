#pragma once

#include <limits>
#include <string>

#include "fsshare/render/document.hpp"

namespace fsshare {

struct TextStyle {
    bool colour = false;
    /// Of the terminal, if there is one. Tables are fitted to it, and prose wraps there if not sooner.
    std::size_t width = std::numeric_limits<std::size_t>::max();
    std::size_t prose_width = 100;
};

/// No control code in the document's text reaches the output.
[[nodiscard]] std::string write_text(const doc::Document& document, const TextStyle& style);

/// The columns that a table takes before it is fitted.
[[nodiscard]] std::size_t width_of(const doc::Table& table);
/// The lines that a document takes as text of that width.
[[nodiscard]] std::size_t lines_of(const doc::Document& document, std::size_t width);

}  // namespace fsshare
