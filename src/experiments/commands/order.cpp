#include "order.hpp"

#include <fmt/format.h>

#include <cstring>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare::commands {
namespace {

std::string last_lines_of(const Tail& tail) {
    constexpr std::size_t most_lines = 8;
    const std::vector<std::string_view> lines = split(trimmed(tail.text()), '\n');
    const std::vector<std::string> last(
        lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most_lines)), lines.end());
    return printable(join(last, " | "));
}

std::string what_happened(const Order& order, const Outcome& outcome) {
    const ProcessEnd shell = outcome.shell.value_or(ProcessEnd{});
    if (outcome.ending == Outcome::Ending::lacks_a_figure) return std::string(outcome.cause.text());
    if (outcome.ending == Outcome::Ending::timed_out) {
        return fmt::format("{} after its timeout of {}, and was stopped; `--set timeout=1h` allows more",
                           outcome.shell ? fmt::format("had left processes ({}) that were still running",
                                                       outcome.leftovers.text())
                                         : "was still running",
                           format_duration(order.timeout.value_or(Seconds{})));
    }
    if (shell.signal)
        return fmt::format("was ended by signal {} ({})", *shell.signal, ::strsignal(*shell.signal));
    if (order.role == Role::server && shell.exit_status == 0) {
        return "has ended, and left no process; give the line that runs the server itself, not one for "
               "systemd";
    }
    return fmt::format("ended with status {}", shell.exit_status);
}

/// What usually goes wrong in a new folder.
std::string hint_for(const Order& order, const std::string& errors) {
    const auto mentions = [text = lower_case(errors)](const char* words) {
        return text.find(words) != std::string::npos;
    };
    if (order.variables.find("DIR") == nullptr) return "";
    if (mentions("no space left") || mentions("disk is full"))
        return ". `--set volume_size=8GiB` makes more room";
    return mentions("no such file") || mentions("not found") || mentions("unable to open")
               ? ". Lines start in $DIR, so name your own files in full, or as $HERE/NAME"
               : "";
}

}  // namespace

std::string failure_of(const Order& order, const Outcome& outcome) {
    // Commands often differ only near their ends.
    constexpr std::size_t longest_name = 1000;
    const std::string name = (order.role == Role::server ? "the server " : "the command ") +
                             in_quotes(order.command, longest_name);
    if (outcome.ending == Outcome::Ending::could_not_start)
        return fmt::format("{} could not start: {}", name, last_lines_of(outcome.cause));
    const std::string errors = last_lines_of(outcome.errors);
    const std::string_view tail = outcome.output.text();
    const bool output_is_data = tail.find('\0') != std::string_view::npos || !is_utf8(tail);
    const std::string output = output_is_data ? "" : last_lines_of(outcome.output);
    const bool is_silent =
        outcome.ending == Outcome::Ending::lacks_a_figure && tail.empty() && errors.empty();
    return fmt::format("{} {}{}{}{}", name, what_happened(order, outcome),
                       errors.empty() ? "" : "; its errors end: " + errors,
                       output.empty() ? "" : "; its output ends: " + output,
                       is_silent ? "; it printed nothing" : hint_for(order, errors + output));
}

}  // namespace fsshare::commands
