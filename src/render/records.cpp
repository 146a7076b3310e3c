#include "fsshare/render/records.hpp"

#include <algorithm>
#include <utility>

namespace fsshare {

doc::Records records_from(std::vector<Fields> rows) {
    doc::Records records;
    for (const Fields& fields : rows) {
        for (const Field& field : fields) {
            if (std::ranges::count(records.columns, field.name) == 0) records.columns.push_back(field.name);
        }
    }
    records.rows = [columns = records.columns, rows = std::move(rows)](const doc::Records::Take& take) {
        for (const Fields& fields : rows) {
            doc::Records::Row row;
            for (const std::string& column : columns) {
                const Value* value = fields.find(column);
                row.push_back(value != nullptr ? *value : Value());
            }
            take(row);
        }
    };
    return records;
}

}  // namespace fsshare
