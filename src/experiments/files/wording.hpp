#pragma once

#include <optional>
#include <string>

#include "fsshare/report/findings.hpp"

namespace fsshare::files {

/// For arms that differ only in how files share the disk, in their file system, or in their company. Other
/// arms are best named by their keys.
[[nodiscard]] std::optional<Wording> wording_of(const TableReport& table, const CellReport& cell,
                                                const Fields& shared);

[[nodiscard]] std::optional<std::string> title_for(const Table& table);

/// `at once with O_SYNC`: how a workload writes, to follow "Writing files".
[[nodiscard]] std::string manner_of_writing(const Workload& workload);

/// `xfs at age 3 and 85% full`.
[[nodiscard]] std::string file_system_of(const Workload& workload);

/// `beside 8 writers at 1 MiB/s each`, or `alone`.
[[nodiscard]] std::string company_of(const Workload& workload);

/// What a command needs to ask about the same file system: ` --set file_system=xfs`, or nothing.
[[nodiscard]] std::string same_file_system(const Workload& workload);

}  // namespace fsshare::files
