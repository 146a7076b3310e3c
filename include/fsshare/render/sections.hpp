#pragma once

#include <string>
#include <vector>

#include "fsshare/base/note.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

/// `file size` for `file_size`.
[[nodiscard]] std::string column_title(std::string name);

/// The findings and warnings that a document opens with, as one list without a heading.
void add_answer(doc::Document& document, const std::vector<std::string>& findings,
                const std::vector<Note>& warnings);

/// Each adds a heading and a list, unless the list is empty.
void add_findings(doc::Document& document, const std::vector<std::string>& findings,
                  const char* heading = "Findings");
void add_warnings(doc::Document& document, const std::vector<Note>& warnings,
                  const char* heading = "Warnings");

/// A faint line that says what the next block shows.
[[nodiscard]] doc::Paragraph caption_of(std::string text, bool attached = false);

}  // namespace fsshare
