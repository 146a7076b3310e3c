#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

// Pictures. Only HTML draws them, so whatever they show must also be in a table or in JSON.

namespace fsshare::doc {

/// How many colours are told apart, also by the colour-blind. Later series repeat them.
constexpr std::size_t palette_size = 7;

struct Tick {
    double value;
    std::string label;
};

struct Axis {
    std::string title = {};
    bool logarithmic = false;
    /// Without any, round values are chosen and written by `format`.
    std::vector<Tick> ticks = {};
    std::function<std::string(double)> format = nullptr;
    /// Always within the axis, and marked by a line.
    std::optional<double> reference = {};
};

struct Point {
    double x;
    double y;
    /// Shown when it is pointed at.
    std::string tip = {};
    std::optional<std::pair<double, double>> interval = {};
};

/// Series of one name look alike in all plots of a group.
struct Series {
    std::string name;
    std::vector<Point> points = {};
    bool joined = true;
};

struct Plot {
    std::string title;
    Axis x;
    Axis y;
    std::vector<Series> series = {};
    /// An upright line at a value of x.
    std::optional<Tick> divider = {};
};

struct Plots {
    std::string caption;
    std::vector<Plot> plots = {};
    /// Hidden until the reader opens them.
    bool folded = false;
};

struct HeatMap {
    struct Cell {
        /// Decides the colour; without one, the cell stays grey.
        std::optional<double> ratio = {};
        std::string figure = {};
        std::string remark = {};
        std::string tip = {};
    };
    struct Row {
        std::string title;
        std::vector<Cell> cells = {};
    };

    std::string caption;
    std::vector<std::string> columns = {};
    std::vector<Row> rows = {};
};

/// A disk in rows of equal stripes.
struct DiskPicture {
    struct Owner {
        std::string name;
        /// Into the palette; grey without one.
        std::optional<std::size_t> colour;
        /// Of the greys, the darker.
        bool notable = false;
    };
    struct Row {
        std::string title;
        /// Rows were left out before it.
        bool after_gap = false;
        /// Each stripe's index among the owners.
        std::vector<std::optional<std::size_t>> stripes = {};
    };

    std::string caption;
    std::vector<Owner> owners = {};
    std::vector<Row> rows = {};
};

}  // namespace fsshare::doc
