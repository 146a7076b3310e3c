#include "output.hpp"

#include <algorithm>

#include "fsshare/base/text.hpp"

namespace fsshare::cli {

doc::Medium medium_of(Format format) {
    if (format == Format::html) return doc::Medium::web;
    return format == Format::markdown ? doc::Medium::page : doc::Medium::terminal;
}

void print_document(const doc::Document& document, Format format) {
    if (format == Format::html) {
        print(write_html(document));
    } else {
        print(format == Format::markdown ? write_markdown(document) : write_text(document, output_style()));
    }
}

void repeat_warnings(const std::vector<Note>& warnings) {
    for (const Note& warning : warnings) say("warning: " + warning.message);
}

bool passes(const GateOutcome& gate) {
    for (const std::string& message : gate.messages) say(message);
    return gate.passed;
}

ReportDetails for_output(ReportDetails details, const std::vector<std::string>& paths) {
    details.width = std::min(details.width, output_style().width);
    if (!paths.empty())
        details.command = paths.size() > 1 ? "fsshare compare --details" : "fsshare report --details";
    for (const std::string& path : paths)
        details.command += " " + shell_word(path.starts_with('-') ? "./" + path : path);
    return details;
}

}  // namespace fsshare::cli
