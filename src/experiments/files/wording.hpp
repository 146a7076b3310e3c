#pragma once

#include <optional>
#include <string>

#include "fsshare/report/rules.hpp"

namespace fsshare::files {

/// For arms that differ only in how files share the disk. Other arms are best named by their keys.
[[nodiscard]] std::optional<Wording> wording_of(const TableReport& table, const CellReport& cell,
                                                const Fields& shared);

[[nodiscard]] std::optional<std::string> title_for(const Table& table);

/// `at once with O_SYNC`: how a workload writes, to follow "Writing files".
[[nodiscard]] std::string manner_of_writing(const Workload& workload);

}  // namespace fsshare::files
