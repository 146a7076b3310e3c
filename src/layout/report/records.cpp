#include <map>
#include "fsshare/base/text.hpp"

#include "fsshare/layout/report/output.hpp"
#include "remedies.hpp"

namespace fsshare {
namespace {

using Row = doc::Records::Row;

Value count_value(const std::optional<std::uint64_t>& count) {
    return count ? static_cast<std::int64_t>(*count) : Value();
}

Row row_of(const LayoutReport& report, const FileLayout& file) {
    const FileMeasures measures = report.measures_of(file);
    const bool known = measures.unknown == Unknown::no;
    return {std::string(file.path),
            file.size,
            count_value(measures.fragments()),
            value_or_null(measures.layout_score()),
            known ? measures.extra.count() : Value(),
            known ? Value() : name_of(measures.unknown)};
}

Row with_extent(Row row, const Extent& extent) {
    std::vector<std::string> flags;
    for (const auto& [flag, name] : flag_names) {
        if (extent.has(flag)) flags.emplace_back(name);
    }
    row.insert(row.end(), {extent.logical, extent.has_address() ? extent.physical : Value(), extent.length,
                           join(flags, " ")});
    return row;
}

}  // namespace

doc::Records records_of(const LayoutReport& report) {
    doc::Records records{.columns = {"path", "size", "fragments", "layout_score", "extra_seconds", "reason"},
                         .rows = {}};
    if (report.options.extents) {
        records.columns.insert(records.columns.end(), {"logical", "physical", "length", "flags"});
    }
    records.columns.insert(records.columns.end(), {"remedy", "remedy_needs"});
    records.rows = [&report, width = records.columns.size()](const doc::Records::Take& take_whole) {
        std::map<const FileLayout*, const Mending*> remedies;
        for (const FileRemedy& remedy : report.remedies)
            remedies[&report.layout.files[remedy.file]] = &remedy.how;
        for (const FileLayout& file : report.layout.files) {
            const auto take = [&](Row row) {
                if (const auto remedy = remedies.find(&file); remedy != remedies.end()) {
                    row.resize(width - 2);
                    row.insert(row.end(), {remedy->second->command, terms_of(*remedy->second)});
                }
                take_whole(row);
            };
            const Row row = row_of(report, file);
            if (!report.options.extents || file.extents.empty()) {
                take(row);
                continue;
            }
            for (const Extent& extent : file.extents) take(with_extent(row, extent));
        }
    };
    return records;
}

doc::Records records_of(const LayoutDiff& diff) {
    const auto size_of = [](const FileLayout* file) { return file != nullptr ? file->size : Value(); };
    return {
        .columns = {"path", "change", "fragments_before", "fragments_after", "size_before", "size_after",
                    "added_seconds"},
        .rows = [&diff, size_of](const doc::Records::Take& take) {
            for (const FileChange& change : diff.changes) {
                take({std::string(change.path()), change.name(), count_value(diff.fragments_before(change)),
                      count_value(diff.fragments_after(change)), size_of(change.before),
                      size_of(change.after), diff.added_cost(change).count()});
            }
        }};
}

}  // namespace fsshare
