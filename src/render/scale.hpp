#pragma once

#include "fsshare/render/figures.hpp"

namespace fsshare::markup {

/// Places an axis's values between two coordinates.
class Scale {
public:
    /// All `values` will fit. The axis stretches towards `wished`, but not so far that it flattens them.
    Scale(const doc::Axis& axis, const std::vector<double>& values, const std::vector<double>& wished,
          double from, double to);

    [[nodiscard]] bool can_show(double value) const;
    /// What lies outside is put at the nearer end.
    [[nodiscard]] double operator()(double value) const;
    [[nodiscard]] std::vector<doc::Tick> ticks() const;

private:
    [[nodiscard]] double linear(double value) const;
    [[nodiscard]] std::vector<double> round_values() const;

    const doc::Axis& axis_;
    double from_;
    double to_;
    /// After `linear`.
    double low_ = 0;
    double high_ = 1;
};

}  // namespace fsshare::markup
