#include "residue_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

struct Residue {
    const CellReport* cell;
    double before;
    double after;

    /// Group metadata splits a file here and there, whatever the order of the writes.
    [[nodiscard]] bool is_notable() const { return after > before * 1.5 + 1; }
};

bool is_shared(const Workload& workload) {
    return workload.known<std::string>("write").value_or("separate") != "separate";
}

std::vector<Residue> residues_of(const Report& report) {
    std::vector<Residue> residues;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            const std::optional<double> before = fragments_per_file(cell.baseline);
            const std::optional<double> after = fragments_per_file(cell.variant);
            if (!before || !after || cell.control) continue;
            const Residue residue{.cell = &cell, .before = *before, .after = *after};
            if (cell.baseline.workload.known<std::string>("write") == "separate" &&
                is_shared(cell.variant.workload)) {
                residues.push_back(residue);
            }
        }
    }
    return residues;
}

bool delays_allocation(const Host& host, const ArmReport& arm) {
    const Mount mount = !arm.has("volume") ? host.mount.value_or(Mount{})
                                           : Mount{.point = {},
                                                   .source = {},
                                                   .type = text_at(arm.group("volume"), "type"),
                                                   .options = text_at(arm.workload, "mount_options")};
    const bool able = type_named(mount.type).is(FileSystemType::delays_allocation);
    const std::string options = "," + mount.options + ",";
    return able && std::ranges::none_of(
                       std::array{",nodelalloc,", ",data=journal,", ",sync,"},
                       [&options](const char* option) { return options.find(option) != std::string::npos; });
}

bool is_plainly_buffered(const Workload& workload) {
    const auto word = [&workload](const char* key) {
        return workload.find(key) != nullptr ? to_text(workload.at(key)) : "none";
    };
    return word("sync") == "none" && word("preallocate") == "none" && word("extent_hint") == "none" &&
           (word("direct") == "none" || word("direct") == "read");
}

bool was_hidden(const Residue& residue) {
    const Workload& workload = residue.cell->variant.workload;
    const double turns =
        workload.number("file_size").value_or(0) / std::max(1.0, workload.number("write_block").value_or(0));
    return is_plainly_buffered(workload) && !residue.is_notable() && residue.after * 2 <= turns;
}

}  // namespace

std::vector<std::string> residue_findings(const Report& report) {
    const std::vector<Residue> residues = residues_of(report);
    std::vector<std::string> findings;
    const auto worst = std::ranges::max_element(
        residues, {}, [](const Residue& residue) { return residue.after - residue.before; });
    if (worst != residues.end() && (worst->is_notable() || !was_hidden(*worst) ||
                                    !delays_allocation(report.run.host, worst->cell->variant))) {
        const Workload& workload = worst->cell->variant.workload;
        const std::string writing =
            fmt::format("Writing {} files {}{}", text_at(workload, "files"), manner_of_writing(workload),
                        !worst->cell->variant.has("volume") ? "" : " on " + text_at(workload, "file_system"));
        findings.push_back(
            worst->after <= worst->before
                ? writing + " leaves no extra fragments."
                : fmt::format(
                      "{} leaves {} fragments a file instead of {}.{}", writing,
                      fragments_of(worst->cell->variant), fragments_of(worst->cell->baseline),
                      worst->is_notable()
                          ? fmt::format(" `fsshare run remedies --dir {}` measures what prevents that.",
                                        shell_word(report.run.host.directory) + same_file_system(workload))
                          : ""));
    }
    const auto hidden = std::ranges::find_if(residues, was_hidden);
    const bool buffered_left_some = std::ranges::any_of(residues, [](const Residue& residue) {
        return is_plainly_buffered(residue.cell->variant.workload) && residue.is_notable();
    });
    if (hidden != residues.end() && !buffered_left_some &&
        delays_allocation(report.run.host, hidden->cell->variant)) {
        const bool tried_sync = std::ranges::any_of(residues, [](const Residue& residue) {
            return !is_plainly_buffered(residue.cell->variant.workload);
        });
        findings.push_back(
            fmt::format("Buffered writing leaves no extra fragments while the files fit in memory (delayed "
                        "allocation).{}",
                        tried_sync ? "" : " Try `--set sync=o_sync`."));
    }
    return findings;
}

std::string change_in_fragments(const CellReport& cell) {
    const std::optional<double> before = fragments_per_file(cell.baseline);
    const std::optional<double> after = fragments_per_file(cell.variant);
    if (!before || !after || std::abs(*after - *before) < 1) return "";
    return fragments_text(cell).text;
}

}  // namespace fsshare::files
