#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands.hpp"
#include "fsshare/render/text_writer.hpp"

namespace fsshare::cli {

/// If a standard stream is closed, a file opened later would take its number and receive our messages.
void occupy_standard_streams();

/// To standard output, which carries the report alone. Throws SystemError.
void print(std::string_view text);

/// To standard error. Nothing can be done about a failure there, so none is reported.
void print_aside(std::string_view text) noexcept;

/// One line to standard error, with the program's name. No control code in it reaches the terminal.
void say(std::string_view message);

/// The columns of a terminal that can be drawn on; nothing for a file, a pipe or a dumb terminal.
[[nodiscard]] std::optional<std::size_t> terminal_width(int descriptor);

[[nodiscard]] bool output_is_terminal();
[[nodiscard]] TextStyle output_style();

/// Runs a step whose failure must not hold up the next. A closed pipe needs no message.
Status attempt(const std::function<void()>& step);

/// Runs a whole command, and says why it failed if it throws.
[[nodiscard]] Status status_of(const Command& command);

}  // namespace fsshare::cli
