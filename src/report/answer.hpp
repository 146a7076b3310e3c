#pragma once

#include "fsshare/report/first_answer.hpp"

namespace fsshare {

[[nodiscard]] FirstAnswer answer_of(const Report& report, const ReportDetails& details, doc::Medium medium);

}  // namespace fsshare
