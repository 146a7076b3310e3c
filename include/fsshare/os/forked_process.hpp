#pragma once

#include <sys/types.h>

#include <functional>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// A copy of this process that does one job and lives on if we are killed. It has a process group and a name
/// of its own, all signals blocked, and unless asked none of our descriptors. A socket for whole messages
/// joins it to us, and the end of that socket tells it that we are done or dead.
class ForkedProcess {
public:
    enum class Descriptors : bool { closed, kept };

    /// `job` gets its end of the socket. Throws SystemError.
    ForkedProcess(const char* name, const std::function<void(int socket)>& job,
                  Descriptors descriptors = Descriptors::closed);
    ForkedProcess(const ForkedProcess&) = delete;
    ForkedProcess& operator=(const ForkedProcess&) = delete;
    /// Hangs up, and waits until the job has ended.
    ~ForkedProcess();

    [[nodiscard]] const File& socket() const { return socket_; }
    /// The process can still send after this.
    void hang_up() const;

private:
    File socket_{-1, {}};
    pid_t id_ = 0;
};

}  // namespace fsshare
