#pragma once

#include <span>
#include <string_view>

#include "fsshare/base/compared.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/report/samples.hpp"

namespace fsshare {

/// How an arm's figure follows from the readings of its trials. Without a reading in each, there is none.
enum class Summing : std::uint8_t {
    median,
    whole_median,
    sum,
    largest,
    first,
    /// Both it and the time are geometric means, so two arms that do the same differ by exactly the cell's
    /// ratio.
    per_second,
    /// Of what was found about the arm's typical setup afterwards.
    inspected,
    /// It only has a text, which is made of other figures.
    none,
};

/// Whether a report has the figure, as null, where it is not known.
enum class Presence : std::uint8_t { if_known, with_its_group, always };

/// The one declaration of a figure of an arm. JSON in both directions, CSV and the tables follow from it.
struct Figure {
    /// As in JSON. Before a dot comes its group, which is an object there.
    std::string_view name;
    Unit unit = Unit::number;
    Summing summing = Summing::median;
    const char* reading = nullptr;
    Presence presence = Presence::if_known;
    /// Its column in CSV, after the arm's name; empty for none.
    std::string_view column = {};
    /// The caption of the table that shows it, and its title there.
    std::string_view table = {};
    std::string_view title = {};
    doc::Fit fit = doc::Fit::keep;
    /// Instead of `summing`. The figures that are declared before it are known by then.
    Value (*derive)(const ArmReport& arm, const ArmSamples& samples) = nullptr;
    /// Instead of what its unit gives.
    std::string (*text)(const ArmReport& arm) = nullptr;
    Better better = Better::lower;
};

using Figures = std::span<const Figure>;

constexpr std::string_view calls_caption = "The calls";
constexpr std::string_view usage_caption = "Medians for the whole tree of processes";

/// What every kind has: the latencies of its calls, and what its process used.
[[nodiscard]] const std::vector<Figure>& common_figures();
[[nodiscard]] std::vector<Figure> joined(std::initializer_list<Figures> groups);

void add_figures(ArmReport& arm, Figures figures, const ArmSamples& samples);

/// For a table whose cells compare it. Each trial must have it as a reading.
[[nodiscard]] Compared compared_as(const Figure& figure);

/// Empty if the arm lacks it.
[[nodiscard]] std::string text_of(const Figure& figure, const ArmReport& arm);
/// `12 → 480`.
[[nodiscard]] std::string change_in(const Figure& figure, const CellReport& cell);

enum class ArmNames : bool { by_their_keys, plain };

/// Adds those of the figures that name this caption, with a line for each arm that has any.
void add_figure_table(doc::Document& document, std::string_view caption, Figures figures,
                      const TableReport& table, ArmNames names = ArmNames::by_their_keys);

}  // namespace fsshare
