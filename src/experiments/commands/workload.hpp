#pragma once

#include <array>
#include <optional>
#include <string>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/scenario/key.hpp"

namespace fsshare::commands {

namespace measure {
/// From the first start to the last end; or, for commands that run alone, the sum of their times.
constexpr const char* total = "total";
/// The sum of the commands' CPU time outside the kernel.
constexpr const char* user_time = "user_time";
/// The time of one command, counted from 0.
[[nodiscard]] std::string of_command(std::size_t index);
/// The reverse; nothing for the other measures.
[[nodiscard]] std::optional<std::size_t> command_in(std::string_view measure);
}  // namespace measure

namespace remedy {
constexpr const char* none = "none";
constexpr const char* ionice_idle = "ionice_idle";
constexpr const char* nice = "nice";
constexpr const char* bandwidth_limit = "bandwidth_limit";
}  // namespace remedy

constexpr std::array keys_with_commands{"setup", "server", "ready", "prepare", "commands", "beside"};

[[nodiscard]] const Schema& schema();

/// Empty if the key has none.
[[nodiscard]] Texts texts_at(const Fields& workload, std::string_view key);
[[nodiscard]] bool starts_together(const Workload& workload);
/// What a remedy is applied to: the company, or else every command but the first.
[[nodiscard]] Texts commands_to_restrain(const Workload& workload);
/// What goes before the shell to apply a remedy.
[[nodiscard]] Texts prefix_for(std::string_view remedy);

[[nodiscard]] std::string shell_of(const Workload& workload);
[[nodiscard]] bool has_new_folder(const Workload& workload);

[[nodiscard]] Work work_of(const Workload& workload);

/// Too many, or one that no shell can be given.
[[nodiscard]] std::optional<std::string> fault_in_commands(const Fields& workload);
/// Why these keys cannot go together on any machine, if they cannot.
[[nodiscard]] std::optional<std::string> contradiction_in(const Workload& workload,
                                                          std::string_view measured);

/// Each line that the scenario would give to a shell, once.
[[nodiscard]] Texts commands_in(const Scenario& scenario);

/// A command on one line, for a heading or a sentence: its start, and where it differs from the others.
[[nodiscard]] std::string short_name(std::string_view command, const Fields& workload);

}  // namespace fsshare::commands
