#include <exception>
#include <new>

#include "commands.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/os/signals.hpp"
#include "terminal.hpp"

namespace {

using namespace fsshare;

cli::Status run_command(int count, const char* const* arguments) {
    try {
        return cli::parse_arguments(count, arguments)();
    } catch (const InputError& error) {
        cli::say(error.what());
        return cli::Status::wrong_input;
    } catch (const Stopped&) {
        return cli::Status::failed;
    } catch (const std::bad_alloc&) {
        cli::say("out of memory");
    } catch (const std::exception& error) {
        cli::say(error.what());
    }
    return cli::Status::failed;
}

}  // namespace

int main(int count, char** arguments) {
    cli::occupy_standard_streams();
    ignore_file_size_signal();
    const cli::Status status = run_command(count, arguments);
    die_if_asked();
    return static_cast<int>(status);
}
