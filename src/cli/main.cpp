#include "commands.hpp"
#include "fsshare/os/signals.hpp"
#include "terminal.hpp"

int main(int count, char** arguments) {
    using namespace fsshare;
    cli::occupy_standard_streams();
    ignore_file_size_signal();
    const cli::Status status = cli::status_of([&] { return cli::parse_arguments(count, arguments)(); });
    die_if_asked();
    return static_cast<int>(status);
}
