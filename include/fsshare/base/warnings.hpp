#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// Every warning's code, and when it is shown. docs/method.md says what those of a run mean.

namespace fsshare::warning {

/// When the first answer shows it. The details and JSON have all.
enum class Level : std::uint8_t {
    always,
    /// If it could have changed the verdict of a cell that it touches.
    by_weight,
    minor,
    /// Always, and it is about no single result.
    of_a_comparison,
    /// Of a command that shows all its warnings.
    elsewhere,
};

enum class Says : std::uint8_t { its_own, reads_may_be_cached, limits_cut_in };

struct Row {
    std::string_view code;
    Level level = Level::minor;
    Says says = Says::its_own;
    /// An unclear cell with this flag shows these words, as no number of rounds would give it a verdict.
    std::string_view instead_of_a_verdict = {};
};

inline constexpr auto table = std::to_array<Row>({
    {"incomplete", Level::always},
    {"damaged", Level::always},
    {"changed", Level::always},
    {"disk_cache_unchecked", Level::always},
    {"speed_in_doubt", Level::always},
    {"over_write_limit", Level::always},
    {"leftover", Level::always},
    {"fixed_time", Level::minor, Says::its_own, "did less work"},
    {"company_idle", Level::minor, Says::its_own, "had no company"},
    {"company_unsteady", Level::minor, Says::its_own, "had little company"},
    {"dir_unused", Level::minor, Says::its_own, "left $DIR alone"},
    {"shortened", Level::always, Says::limits_cut_in},
    {"over_time", Level::always, Says::limits_cut_in},
    {"not_cold", Level::by_weight, Says::reads_may_be_cached},
    {"cold_unproven", Level::by_weight, Says::reads_may_be_cached},
    {"cached_loop", Level::by_weight, Says::reads_may_be_cached},
    {"company_restarted", Level::by_weight, Says::reads_may_be_cached},
    {"disk_cached", Level::by_weight, Says::reads_may_be_cached},
    {"earlier_speed", Level::by_weight},
    {"in_memory", Level::by_weight},
    {"not_warm", Level::by_weight},
    {"not_direct", Level::by_weight},
    {"not_quiet", Level::by_weight},
    {"foreign_io", Level::by_weight},
    {"too_short", Level::by_weight},
    {"reordered", Level::by_weight},
    {"shallow", Level::by_weight},
    {"image_fragmented", Level::by_weight},
    {"image_compressed", Level::by_weight},
    {"image_copy_on_write", Level::by_weight},
    {"image_flushed", Level::by_weight},
    {"fill_missed", Level::by_weight},
    {"background_behind", Level::by_weight},
    {"background_idle", Level::by_weight},
    {"background_buffered", Level::by_weight},
    {"partial_overlap", Level::by_weight},
    {"not_placed", Level::by_weight},
    {"paused", Level::by_weight},
    {"time_limit", Level::minor, Says::limits_cut_in},
    {"imprecise", Level::minor, Says::limits_cut_in},
    {"drift", Level::minor},
    {"outliers", Level::minor},
    {"control_differs", Level::minor},
    {"verify", Level::minor},
    {"rough_counters", Level::minor},
    {"torn", Level::minor},
    {"counter_unavailable", Level::minor},
    {"user_mode_counters", Level::minor},
    {"input", Level::minor},
    {"not_verified", Level::minor},
    {"drop_denied", Level::minor},
    {"tiny_files", Level::minor},
    {"age_without_fill", Level::minor},
    {"cleared", Level::minor},
    {"clients_folder", Level::minor},
    {"one_execution", Level::of_a_comparison},
    {"other_workload", Level::of_a_comparison},
    {"slower_disk", Level::of_a_comparison},
    {"undecided", Level::of_a_comparison},
    {"poor_fit", Level::elsewhere},
    {"not_writable", Level::elsewhere},
    {"no_room", Level::elsewhere},
    {"not_allowed", Level::elsewhere},
    {"bad_out", Level::elsewhere},
    {"hashed_cache", Level::elsewhere},
    {"one_colour", Level::elsewhere},
    {"virtual_machine", Level::elsewhere},
    {"no_fiemap", Level::elsewhere},
    {"unplaced", Level::elsewhere},
    {"compressed", Level::elsewhere},
    {"several_devices", Level::elsewhere},
    {"no_common_files", Level::elsewhere},
    {"other_mounts", Level::elsewhere},
    {"hard_links", Level::elsewhere},
    {"nothing_excluded", Level::elsewhere},
    {"shared_blocks", Level::elsewhere},
    {"journal", Level::elsewhere},
    {"unclean", Level::elsewhere},
    {"unnamed", Level::elsewhere},
    {"bitmaps", Level::elsewhere},
    {"fixed_vhd", Level::elsewhere},
    {"deleted_while_open", Level::elsewhere},
    {"measured_fewer", Level::elsewhere},
    {"not_measured", Level::elsewhere},
});

/// A code that a later release has stored is minor, and comes back empty.
[[nodiscard]] constexpr Row row_of(std::string_view code) {
    for (const Row& row : table) {
        if (row.code == code) return row;
    }
    return {};
}

}  // namespace fsshare::warning

namespace fsshare {

/// Does not compile for a code that the table lacks.
consteval const char* operator""_code(const char* code, std::size_t size) {
    return warning::row_of({code, size}).code.at(0) != '\0' ? code : nullptr;
}

}  // namespace fsshare
