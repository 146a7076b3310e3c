#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>
#include "fsshare/render/figures.hpp"

// What a report shows, apart from how. All text is raw: each writer escapes it for its own format.

namespace fsshare::doc {

/// `letters` is for pictures of a disk: each letter has a colour of its own.
enum class Tone : std::uint8_t { plain, strong, faint, good, bad, caution, letters };

struct Text {
    std::string text;
    Tone tone = Tone::plain;
    /// Alone in a row of a table, it runs across all columns.
    bool spans = false;
};

struct Heading {
    std::string text;
};

struct Paragraph {
    std::string text;
    Tone tone = Tone::plain;
    /// Follows the block before it without a gap.
    bool attached = false;
    /// False for a command, which must stay on one line to be copied.
    bool wraps = true;
};

enum class Align : std::uint8_t { left, right };

/// What a column gives up where its table is too wide: first pictures lose every other letter, then columns
/// go, and last the pictures.
enum class Fit : std::uint8_t { keep, thin, drop };

struct Column {
    std::string title;
    Align align = Align::right;
    Fit fit = Fit::keep;
};

struct Table {
    std::vector<Column> columns;
    /// A row may be shorter than the columns. A column with nothing in any row is left out.
    std::vector<std::vector<Text>> rows;
    bool attached = true;
};

struct List {
    std::vector<Text> items;
    bool attached = true;
};

using Block = std::variant<Heading, Paragraph, Table, List, Plots, HeatMap, DiskPicture>;
using Document = std::vector<Block>;

/// Where a document will be read. Only the web has pictures.
enum class Medium : std::uint8_t { terminal, page, web };

}  // namespace fsshare::doc
