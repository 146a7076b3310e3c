#pragma once

#include "commands.hpp"
#include "fsshare/base/gate.hpp"
#include "fsshare/base/note.hpp"
#include "fsshare/render/writers.hpp"
#include "fsshare/report/details.hpp"
#include "terminal.hpp"

namespace fsshare::cli {

[[nodiscard]] doc::Medium medium_of(Format format);

/// As text, Markdown or HTML.
void print_document(const doc::Document& document, Format format);

/// On standard error, for a format or a place where a person may not see them.
void repeat_warnings(const std::vector<Note>& warnings);

/// For what has text and JSON only.
template <typename Subject>
void show_plain(const Subject& subject, Format format) {
    print(format == Format::json ? json_text_of(subject) : write_text(document_of(subject), output_style()));
}

template <typename Subject, typename... Options>
void show(const Subject& subject, Format format, const Options&... options) {
    if (format == Format::json) {
        print(json_text_of(subject));
    } else if (format == Format::csv) {
        write_csv(records_of(subject), print);
        repeat_warnings(subject.warnings);
    } else {
        print_document(document_of(subject, options..., medium_of(format)), format);
    }
}

/// Says what the gate found.
[[nodiscard]] bool passes(const GateOutcome& gate);

/// Fitted to the terminal, and with the command that shows the details of these files.
[[nodiscard]] ReportDetails for_output(ReportDetails details, const std::vector<std::string>& paths);

}  // namespace fsshare::cli
