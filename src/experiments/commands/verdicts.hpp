#pragma once

#include "fsshare/report/rules.hpp"

namespace fsshare::commands {

/// The readings that `judge_cells` needs for each round.
[[nodiscard]] std::vector<const char*> readings_of_work();

/// Takes the verdict from each cell whose time does not answer its question, and gives each that looks slower
/// its cause.
void judge_cells(Report& report);

/// How much longer the variant waits than the baseline, by one of the readings of a wait.
/// `more_work` is what the variant's times must be multiplied by to stand for the baseline's work.
[[nodiscard]] Seconds extra_wait(const CellReport& cell, const char* reading, double more_work = 1);

[[nodiscard]] bool is_flagged(const CellReport& cell, std::string_view code);

/// `moved 0.40× as many bytes`, for the most telling sort of work that fell. Empty if none did.
[[nodiscard]] std::string fall_of_work_in(const CellReport& cell);

}  // namespace fsshare::commands
