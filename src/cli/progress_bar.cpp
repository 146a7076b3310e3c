#include "progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "fsshare/base/units.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

constexpr std::size_t longest_bar = 30;
constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

void ProgressBar::tell(std::string_view message) {
    end_progress();
    say(message);
}

void ProgressBar::show_progress(const Progress& progress) {
    const auto width = terminal_width(STDERR_FILENO);
    if (!width) return;
    std::string text =
        fmt::format("pair {}", progress.at_most ? progress.pairs_done + 1
                                                : std::min(progress.pairs_done + 1, progress.pairs_planned));
    if (!progress.at_most) text += fmt::format(" of {}", progress.pairs_planned);
    if (!progress.step.empty()) text = progress.step;
    if (progress.left) {
        // The forecast wavers, but a bar that shrinks looks broken.
        share_ = std::max(share_, progress.spent.time / (progress.spent.time + *progress.left));
        text += fmt::format(", {} {} left", progress.at_most ? "at most" : "about",
                            format_duration(Seconds(std::max(1.0, std::ceil(progress.left->count())))));
    }
    constexpr std::size_t room_for_text = 66;
    const std::size_t length = std::min(longest_bar, *width - std::min(*width, room_for_text));
    std::string bar;
    for (std::size_t step = 0; step < length; ++step) {
        bar += static_cast<double>(step) + 0.5 < share_ * static_cast<double>(length) ? "█" : "░";
    }
    print_aside(fmt::format("{}{} {}", erase_line, bar,
                            text.substr(0, *width - length - std::min<std::size_t>(*width - length, 2))));
    drawn_ = true;
}

void ProgressBar::end_progress() {
    if (drawn_) print_aside(erase_line);
    drawn_ = false;
    share_ = 0;
}

}  // namespace fsshare::cli
