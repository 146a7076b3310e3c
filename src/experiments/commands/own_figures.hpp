#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/base/compared.hpp"
#include "fsshare/base/fields.hpp"

namespace fsshare::commands {

constexpr std::size_t most_own_figures = 16;

/// A figure that a command prints.
struct OwnFigure {
    /// What several matches come to.
    enum class Of : std::uint8_t { last, sum, largest };

    std::string name;
    Better better;
    /// The first that matches counts. A user's has one group. Ours name theirs `value`, and may have a `unit`
    /// and a divisor, `per`.
    Texts expressions;
    Of of = Of::last;
    Unit unit = Unit::amount;
    /// The user asked for it, so it is an error if it is missing.
    bool is_asked = false;

    [[nodiscard]] Compared compared() const;
};

/// Those of `higher` and `lower`, and of a known program in the first command. The one that says most about
/// the command comes first. Throws InputError.
[[nodiscard]] std::vector<OwnFigure> own_figures_of(const Fields& workload);

/// Nothing if no expression matches. Throws InputError if what it finds is no number.
[[nodiscard]] std::optional<double> find_in(const OwnFigure& figure, std::string_view text);

}  // namespace fsshare::commands
