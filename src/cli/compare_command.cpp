#include "fsshare/base/error.hpp"
#include "fsshare/os/input.hpp"
#include "layout_output.hpp"

namespace fsshare::cli {

Status execute(const CompareCommand& command) {
    if (command.paths.size() != 2) {
        throw InputError("compare takes two snapshots: the earlier, then the later");
    }
    const std::optional<std::uint64_t> limit = fragment_limit(command.fail_above);
    Input earlier(command.paths.front());
    Input later(command.paths.back());
    const Snapshot before = read_snapshot(earlier);
    const Snapshot after = read_snapshot(later);
    // Both are judged by one model, or the difference would be the models'.
    return show_diff(before.layout, after.layout, layout_options(command, {.model = after.options.model}),
                     command.format, limit);
}

}  // namespace fsshare::cli
