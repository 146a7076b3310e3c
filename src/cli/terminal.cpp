#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <new>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::cli {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

void occupy_standard_streams() {
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        // Read-only, so that printing to it still fails.
        if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
}

void print(std::string_view text) {
    write_all(STDOUT_FILENO, text, "standard output");
}

void print_aside(std::string_view text) noexcept {
    try {
        write_all(STDERR_FILENO, text, "standard error");
    } catch (const std::exception&) {
        return;
    }
}

void say(std::string_view message) {
    print_aside("fsshare: " + printable(message) + "\n");
}

std::optional<std::size_t> terminal_width(int descriptor) {
    constexpr std::size_t classic_width = 80;
    if (::isatty(descriptor) == 0 || environment("TERM") == "dumb") return std::nullopt;
    winsize size{};
    return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : classic_width;
}

bool output_is_terminal() {
    return ::isatty(STDOUT_FILENO) != 0;
}

Status attempt(const std::function<void()>& step) {
    try {
        step();
        return Status::done;
    } catch (const SystemError& error) {
        if (error.number() != EPIPE) say(error.what());
        return Status::failed;
    }
}

TextStyle output_style() {
    TextStyle style;
    if (const auto width = terminal_width(STDOUT_FILENO)) {
        style.colour = environment("NO_COLOR").empty();
        style.width = *width;
    }
    return style;
}

Status status_of(const Command& command) {
    try {
        return command();
    } catch (const InputError& error) {
        say(error.what());
        return Status::wrong_input;
    } catch (const Stopped&) {
        return Status::failed;
    } catch (const std::bad_alloc&) {
        say("out of memory");
    } catch (const std::exception& error) {
        say(error.what());
    }
    return Status::failed;
}

}  // namespace fsshare::cli
