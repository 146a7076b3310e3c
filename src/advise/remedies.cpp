#include "remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fsshare {
namespace {

/// In the texts, {0} is the key's value as people read it, and {1} in bytes.
struct Recipe {
    const char* key;
    bool for_writers;
    const char* action;
    const char* how;
};

constexpr std::array recipes{
    Recipe{"read", false, "Read one file at a time",
           "finish each file before the next, or queue readers with `flock LOCKFILE COMMAND`"},
    Recipe{"read_block", false, "Read {0} from a file before turning to the next",
           "`read(fd, buffer, {1})`, or `setvbuf(file, buffer, _IOFBF, {1})`"},
    Recipe{"prefetch", false, "Prefetch {0} at a time",
           "`posix_fadvise(fd, offset, size, POSIX_FADV_WILLNEED)` over the next {1} bytes, in parts of the "
           "readahead size"},
    Recipe{"advice", false, "Declare reads {0}", "`posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL)`"},
    Recipe{"write_block", true, "Write {0} to a file before turning to the next",
           "gather that much, then `write(fd, buffer, {1})`"},
    Recipe{"preallocate", true, "Preallocate each file whole",
           "`fallocate(fd, 0, 0, size)`, or `fallocate -l SIZE FILE`"},
    Recipe{"extent_hint", true, "Set an extent size hint of {0}",
           "`xfs_io -c 'extsize {1}' DIRECTORY`, before its files are made"},
    Recipe{"directories", true, "Give each file its own directory",
           "`mkdir` one for each file that grows with others"},
};

std::optional<Remedy> remedy_of(const CellReport& cell, const std::string& measure) {
    for (const Recipe& recipe : recipes) {
        const Value* value = cell.variant.workload.find(recipe.key);
        if (value == nullptr || *value == cell.baseline.workload.at(recipe.key)) continue;
        const std::string text = to_text(*value);
        const std::uint64_t bytes = cell.variant.workload.known<Bytes>(recipe.key).value_or(Bytes{0}).count;
        return Remedy{.name = recipe.key,
                      .action = fmt::format(fmt::runtime(recipe.action), text, bytes),
                      .how = fmt::format(fmt::runtime(recipe.how), text, bytes),
                      .measure = measure,
                      .for_writers = recipe.for_writers,
                      .cell = cell};
    }
    return std::nullopt;
}

}  // namespace

std::vector<Remedy> remedies_in(std::span<const Report> reports) {
    std::vector<Remedy> remedies;
    for (const Report& report : reports) {
        for (const TableReport& table : report.tables) {
            for (const CellReport& cell : table.cells) {
                if (std::optional<Remedy> remedy = remedy_of(cell, table.measure); remedy && !cell.control) {
                    remedies.push_back(std::move(*remedy));
                }
            }
        }
    }
    for (Remedy& remedy : remedies) {
        for (const Remedy& other : remedies) {
            if (other.name == remedy.name && other.measure != remedy.measure &&
                other.cell.verdict == Verdict::slower) {
                remedy.price = other.cell;
            }
        }
    }
    std::ranges::stable_sort(remedies, {}, [](const Remedy& remedy) {
        return remedy.cell.estimate ? remedy.cell.estimate->ratio : HUGE_VAL;
    });
    return remedies;
}

}  // namespace fsshare
