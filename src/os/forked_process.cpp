#include "fsshare/os/forked_process.hpp"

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

[[noreturn]] void do_job(const char* name, int socket, const std::function<void(int)>& job,
                         ForkedProcess::Descriptors descriptors) {
    // So it survives `pkill -9 fsshare`, and a kill of our group.
    ::prctl(PR_SET_NAME, name);
    ::setpgid(0, 0);
    if (descriptors == ForkedProcess::Descriptors::closed) {
        socket = ::dup2(socket, STDERR_FILENO + 1);
        ::fcntl(socket, F_SETFD, FD_CLOEXEC);
        ::closefrom(socket + 1);
    }
    // Whoever reads our output must not have to wait for this process too.
    const int nothing = ::open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0) ::_exit(1);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(nothing, stream);
    try {
        job(socket);
    } catch (...) {
        ::_exit(1);
    }
    ::_exit(0);
}

}  // namespace

ForkedProcess::ForkedProcess(const char* name, const std::function<void(int)>& job, Descriptors descriptors) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw SystemError(errno, std::string("cannot connect to a new ") + name);
    socket_ = File(ends[0], std::string("the ") + name);
    const File theirs(ends[1], {});
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &before);
    id_ = ::fork();
    if (id_ == 0) {
        ::close(ends[0]);
        do_job(name, theirs.descriptor(), job, descriptors);
    }
    const int error = errno;
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (id_ < 0) throw SystemError(error, std::string("cannot start a new ") + name);
}

ForkedProcess::~ForkedProcess() {
    hang_up();
    siginfo_t end{};
    while (::waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
    // If it was killed, nobody else will end what it had started. Until it is reaped, its number still names
    // its group.
    if (end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED) ::kill(-id_, SIGTERM);
    ::waitpid(id_, nullptr, WNOHANG);
}

void ForkedProcess::hang_up() const {
    ::shutdown(socket_.descriptor(), SHUT_WR);
}

}  // namespace fsshare
