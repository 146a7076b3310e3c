#pragma once

#include <optional>
#include <string>

// Under another MPI's launcher, every process would run as a job of its own.

namespace fsshare::cluster {

/// The launcher that says it has started several processes, their number, and the variable that says so.
[[nodiscard]] std::optional<std::string> launched_as_several();

/// Ends MPI, and throws InputError.
[[noreturn]] void refuse_launcher(const std::string& what_it_did);

}  // namespace fsshare::cluster
