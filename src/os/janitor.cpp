#include "fsshare/os/janitor.hpp"

#include <unistd.h>

#include <cerrno>
#include <thread>

#include "fsshare/os/clock.hpp"

namespace fsshare {

Janitor::Janitor(const std::function<int()>& remove)
    : process_("janitor", [&remove](int socket) {
          char byte = 0;
          while (::read(socket, &byte, 1) < 0 && errno == EINTR) {
          }
          const Stopwatch trying;
          while (remove() < 0 && errno == EBUSY && trying.elapsed() < Seconds(60))
              std::this_thread::sleep_for(Seconds(0.005));
      }) {}

}  // namespace fsshare
