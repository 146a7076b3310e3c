#pragma once

#include <functional>
#include <string_view>

#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"

namespace fsshare {

// In each, the document's text stays text: it can start no markup, formula or control code.

/// GitHub's dialect. The first heading is the title, unless this `continues` another document.
[[nodiscard]] std::string write_markdown(const doc::Document& document, bool continues = false);

/// One page that loads nothing else and runs no script. The first heading is its title.
[[nodiscard]] std::string write_html(const doc::Document& document);

/// With a line of titles. What is unknown is empty.
void write_csv(const doc::Records& records, const std::function<void(std::string_view)>& sink);

}  // namespace fsshare
