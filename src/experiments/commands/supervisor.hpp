#pragma once

#include "order.hpp"

namespace fsshare::commands {

/// What a server's supervisor can be asked, each as one byte. It answers `report` with an `Outcome` that has
/// the I/O and the waits since `measure`, and `tell_when_idle` with a byte.
enum class Question : std::uint8_t { measure, report, tell_when_idle };

/// The job of a `ForkedProcess`. It sends a byte when it is ready, waits for the `Moment` to start at, runs
/// the order and sends the `Outcome`. For company it sends another byte in between, once that is at work. If
/// the socket ends first, it stops the command. No process of the command outlives it.
void supervise(const Order& order, int socket);

}  // namespace fsshare::commands
