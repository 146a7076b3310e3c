#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fsshare/base/fields.hpp"

namespace fsshare::doc {

/// A document's data for other programs: one row for each cell or file, in bytes and seconds.
struct Records {
    using Row = std::vector<Value>;
    using Take = std::function<void(const Row&)>;

    std::vector<std::string> columns;
    /// Hands the rows over one by one, as there may be millions.
    std::function<void(const Take&)> rows;
};

}  // namespace fsshare::doc

namespace fsshare {

/// Takes a text piece by piece, so that a large one is never in memory whole.
using TextSink = std::function<void(std::string_view)>;

/// All rows must have the same fields, in the same order.
[[nodiscard]] doc::Records records_from(std::vector<Fields> rows);

}  // namespace fsshare
