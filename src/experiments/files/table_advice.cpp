#include "table_advice.hpp"

#include <fmt/format.h>

#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/report/phrases.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

/// The smallest swept block size from which on every cell is the same, if smaller ones are slower.
std::string block_that_cures(const Cells& cells) {
    for (const Key& key : schema().keys) {
        if (!key.is_block_size) continue;
        std::map<Bytes, Cells, std::greater<>> by_block;
        for (const CellReport* cell : cells) {
            if (const auto block = cell->parameters.known<Bytes>(key.name)) by_block[*block].push_back(cell);
        }
        std::optional<Bytes> cure;
        for (const auto& [block, group] : by_block) {
            if (with_verdict(group, Verdict::same).size() != group.size()) break;
            cure = block;
        }
        if (cure) return fmt::format("With {} = {} the cost is gone.", key.name, exact_size(*cure));
    }
    return "";
}

bool interleaves(const CellReport& cell, const char* phase) {
    return cell.baseline.workload.known<std::string>(phase) == "separate" &&
           cell.variant.workload.known<std::string>(phase) == "interleaved";
}

}  // namespace

std::string advice_for(const Cells& cells, const Host& host) {
    const Cells slower = with_verdict(cells, Verdict::slower);
    const Cells faster = with_verdict(cells, Verdict::faster);
    if (slower.empty()) {
        const CellReport& best = farthest_from_one(faster);
        for (const char* remedy : {"preallocate", "extent_hint", "directories", "prefetch", "advice"}) {
            if (text_at(best.baseline.workload, remedy) == text_at(best.variant.workload, remedy)) continue;
            return fmt::format("That is worth using; `fsshare advise {}` names the call or command for it.",
                               shell_word(host.directory) + same_file_system(best.variant.workload));
        }
        return "";
    }
    if (std::string cure = block_that_cures(cells); !cure.empty()) return cure;
    if (interleaves(farthest_from_one(slower), "read")) {
        return fmt::format(
            "Read one file at a time, or in larger blocks; `fsshare advise {}` measures how large.",
            shell_word(host.directory) + same_file_system(farthest_from_one(slower).variant.workload));
    }
    if (interleaves(farthest_from_one(slower), "write")) {
        return "Write one file at a time or in larger blocks, or preallocate the files.";
    }
    return "";
}

}  // namespace fsshare::files
