#include "fsshare/render/records.hpp"

#include <utility>

namespace fsshare {

doc::Records records_from(std::vector<Fields> rows) {
    doc::Records records;
    if (!rows.empty()) {
        for (const Field& field : rows.front()) records.columns.push_back(field.name);
    }
    records.rows = [rows = std::move(rows)](const doc::Records::Take& take) {
        for (const Fields& fields : rows) {
            doc::Records::Row row;
            for (const Field& field : fields) row.push_back(field.value);
            take(row);
        }
    };
    return records;
}

}  // namespace fsshare
