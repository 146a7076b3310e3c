#pragma once

#include <set>
#include <string>
#include <vector>

#include "fsshare/scenario/load.hpp"
#include "sweep.hpp"

namespace fsshare {

/// Reads the parts of a scenario whose keys depend on its kind. All errors are InputError.
class TableReader {
public:
    TableReader(const Schema& schema, const Node& root, const Node& overrides);

    [[nodiscard]] std::vector<Table> read_tables(const TableChoice& choice);
    [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }

private:
    [[nodiscard]] std::vector<Table> read_written_tables(const std::vector<std::string>& chosen);
    [[nodiscard]] std::vector<Table> ask_one_question(const TableChoice& choice);

    void allow_only(const Node& section, const std::vector<std::string>& names) const;
    [[nodiscard]] Layer read_layer(const Node& section, bool may_sweep = true) const;
    [[nodiscard]] Layer read_arm(const std::vector<std::string>& arguments, const std::string& flag,
                                 bool may_sweep) const;
    [[nodiscard]] std::string read_measure(const Node& node) const;
    [[nodiscard]] std::string read_name(const Node& table);
    [[nodiscard]] Table read_table(const Node& node, std::string name);
    [[nodiscard]] std::vector<Cell> cells_of(const Sweep& sweep, const Node& source);

    const Schema& schema_;
    const Node& root_;
    const Node& overrides_;
    Layer workload_;
    Layer set_;
    /// The keys of `--set` that have a bearing on some arm.
    std::set<std::string_view> reached_;
    std::vector<std::string> names_;
    double cells_ = 0;
    std::vector<std::string> remarks_;
};

}  // namespace fsshare
