#include "fsshare/render/sections.hpp"

#include <algorithm>
#include <iterator>

namespace fsshare {

std::string column_title(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

void add_answer(doc::Document& document, const std::vector<std::string>& findings,
                const std::vector<Note>& warnings) {
    doc::List said{.items = {}, .attached = false};
    for (const std::string& finding : findings) said.items.push_back({.text = finding});
    for (const Note& warning : warnings) {
        said.items.push_back(
            {.text = "Warning (" + warning.code + "): " + warning.message, .tone = doc::Tone::caution});
    }
    if (!said.items.empty()) document.emplace_back(std::move(said));
}

void add_findings(doc::Document& document, const std::vector<std::string>& findings, const char* heading) {
    if (findings.empty()) return;
    doc::List list;
    for (const std::string& finding : findings) list.items.push_back({.text = finding});
    document.emplace_back(doc::Heading{heading});
    document.emplace_back(std::move(list));
}

void add_warnings(doc::Document& document, const std::vector<Note>& warnings, const char* heading) {
    if (warnings.empty()) return;
    doc::List list;
    for (const Note& warning : warnings) {
        list.items.push_back({.text = warning.code + ": " + warning.message, .tone = doc::Tone::caution});
    }
    document.emplace_back(doc::Heading{heading});
    document.emplace_back(std::move(list));
}

doc::Paragraph caption_of(std::string text, bool attached) {
    return {.text = std::move(text), .tone = doc::Tone::faint, .attached = attached};
}

}  // namespace fsshare
