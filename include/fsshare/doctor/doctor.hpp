#pragma once

#include "fsshare/doctor/check.hpp"
#include "fsshare/host/host.hpp"

namespace fsshare {

/// Reads settings, and watches the device for `watch`. `root` stands before /proc.
[[nodiscard]] std::vector<Check> check_storage(const File& directory, const Host& host, Seconds watch,
                                               const std::string& root = "");

/// Tries what scenarios can ask for, on an empty file that never has a name.
[[nodiscard]] std::vector<Check> check_abilities(const File& directory);

/// `root` stands before /proc and /sys.
[[nodiscard]] std::vector<Check> check_machine(const std::string& root = "");

/// What `fsshare doctor` shows.
struct Diagnosis {
    Host host;
    std::vector<Check> storage;
    std::vector<Check> machine;
};

[[nodiscard]] Diagnosis diagnose(const File& directory);

}  // namespace fsshare
