#include "fsshare/experiments/files/workload_notes.hpp"

#include <algorithm>

namespace fsshare::files {

std::vector<Note> notes_about(const std::vector<const Workload*>& setups,
                              const std::vector<const Workload*>& actions, const Target& target) {
    std::vector<Note> notes;
    const auto tiny = [](const Workload* workload) { return workload->get<Bytes>("file_size") < 4_KiB; };
    if (std::ranges::any_of(setups, tiny)) {
        notes.push_back(
            {.code = "tiny_files"_code,
             .message = "file_size is below 4 KiB. A size without a unit is in bytes; did you mean MiB?"});
    }
    const auto ages_in_vain = [](const Workload* workload) {
        return workload->number("age") > 0.0 && workload->number("fill") == 0.0;
    };
    if (std::ranges::any_of(setups, ages_in_vain)) {
        notes.push_back({.code = "age_without_fill"_code,
                         .message = "With age and no fill, all other files are removed again, which "
                                    "leaves the free space as good as new. Add a fill, such as 85%."});
    }
    const auto verifies = [](const Workload* workload) { return workload->get<bool>("verify"); };
    if (std::ranges::any_of(setups, verifies) && std::ranges::none_of(actions, verifies)) {
        notes.push_back(
            {.code = "not_verified"_code,
             .message = "verify checks what is read, and no table reads with it; nothing is checked."});
    }
    const auto drops = [](const Workload* workload) { return read_phase(*workload).cache == Cache::drop; };
    if (!target.may_drop_caches && std::ranges::any_of(actions, drops)) {
        notes.push_back({.code = "drop_denied"_code,
                         .message =
                             "cache = \"drop\" needs root and a writable /proc/sys, so only the test "
                             "files are evicted. Their data is cold, but their metadata stays cached."});
    }
    return notes;
}

}  // namespace fsshare::files
