#include "fsshare/os/janitor.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "fsshare/base/error.hpp"

namespace fsshare {
namespace {

[[noreturn]] void wait_and_clean_up(int lifeline, const std::function<void()>& clean_up) {
    // Under a name and in a session of its own, it survives `pkill -9 fsshare` and a kill of our group.
    ::prctl(PR_SET_NAME, "janitor");
    ::setsid();
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    ::dup2(lifeline, STDIN_FILENO);
    ::closefrom(STDIN_FILENO + 1);
    char byte = 0;
    while (::read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
    }
    clean_up();
    ::_exit(0);
}

}  // namespace

Janitor::Janitor(const std::function<void()>& clean_up) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw SystemError(errno, "cannot connect to the process that cleans up");
    lifeline_ = File(ends[0], {});
    const File theirs(ends[1], {});
    id_ = ::fork();
    if (id_ < 0) throw SystemError(errno, "cannot start the process that cleans up");
    if (id_ == 0) wait_and_clean_up(theirs.descriptor(), clean_up);
}

Janitor::~Janitor() {
    ::shutdown(lifeline_.descriptor(), SHUT_WR);
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

}  // namespace fsshare
