#pragma once

#include "fsshare/result/measurement.hpp"

/// The names of what trials of commands read, as result files store them.
namespace fsshare::commands::reading {

/// Of the whole tree of processes: the time in which it waited, and what storage moved for it.
constexpr const char* cpu_wait = "cpu_wait_seconds";
constexpr const char* disk_wait = "disk_wait_seconds";
constexpr const char* read_bytes = "read_bytes";
constexpr const char* written_bytes = "written_bytes";
/// The share of the command's time in which another ran.
constexpr const char* overlap = "overlap";
using fsshare::reading::quiet;
/// Of the files under the cold paths: their size, what stayed cached, and how many could not be checked.
constexpr const char* cold_bytes = "cold_bytes";
constexpr const char* resident = "resident_bytes";
constexpr const char* unchecked_files = "unchecked_files";
/// What the whole disk moved, and what all commands of that start account for.
constexpr const char* disk_read = "disk_read";
constexpr const char* disk_written = "disk_written";
constexpr const char* own_read = "own_read";
constexpr const char* own_written = "own_written";
constexpr const char* own_write_calls = "own_write_calls";
/// Of the commands that a remedy would hold back: the time until the last had ended, if they are timed. Else
/// what they read and wrote, cached or not, and their CPU time, both in a second; and how often they were
/// started again.
constexpr const char* company_seconds = "company_seconds";
constexpr const char* company_rate = "company_bytes_per_second";
constexpr const char* company_cpus = "company_cpus";
constexpr const char* company_restarts = "company_restarts";
constexpr const char* company_written = "company_written_bytes";
/// The limit that was in force, and the version of its cgroup.
constexpr const char* bandwidth = "bandwidth";
constexpr const char* cgroup_version = "cgroup_version";
/// Of a limit that was searched for: whether it kept the command within a tenth of its time alone.
constexpr const char* limit_sufficed = "limit_sufficed";
/// What ran the lines that a remedy held back.
constexpr const char* shell = "shell";
/// What the command's calls moved, cached or not, and their number.
constexpr const char* moved_bytes = "moved_bytes";
constexpr const char* calls = "calls";
/// The share of the command's time in which another was at work, if that one ever was.
constexpr const char* overlap_of_work = "overlap_of_work";
/// The company did nothing while the commands were timed.
constexpr const char* company_idle = "company_idle";
/// What storage moved for the company meanwhile.
constexpr const char* company_storage = "company_storage_bytes";
/// The programs that a line had left idle, and that were ended.
constexpr const char* leftovers = "leftovers";
/// What the new file system moved from and to its image.
constexpr const char* volume_moved = "volume_moved_bytes";
/// Before the name of one of the command's own figures.
constexpr const char* figure_prefix = "figure:";

}  // namespace fsshare::commands::reading
