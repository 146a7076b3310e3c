#include "figures.hpp"

#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/volumes/figures.hpp"
#include "readings.hpp"

namespace fsshare::commands {

Figures figures() {
    const auto used = [](const char* name, Unit unit, const char* reading, const char* title) {
        return Figure{name, unit, Summing::median, reading, Presence::always, {}, usage_caption, title};
    };
    const auto of_company = [](const char* name, const char* column, const char* reading) {
        return Figure{.name = name, .reading = reading, .column = column};
    };
    static const std::vector<Figure> own{
        used("usage.cpu_wait_seconds", Unit::seconds, reading::cpu_wait, "wait for CPU"),
        used("usage.disk_wait_seconds", Unit::seconds, reading::disk_wait, "wait for disk"),
        used("usage.read_bytes", Unit::bytes, reading::read_bytes, "read"),
        used("usage.written_bytes", Unit::bytes, reading::written_bytes, "written"),
        of_company("background.seconds", "background_seconds", reading::company_seconds),
        of_company("background.bytes_per_second", "background_bytes_per_second", reading::company_rate),
        of_company("background.cpus", "background_cpus", reading::company_cpus),
        of_company("background.restarts", "background_restarts", reading::company_restarts),
        of_company("background.written_bytes", "background_written_bytes", reading::company_written),
        of_company("background.limit", "background_limit", reading::bandwidth),
        of_company("background.cgroup_version", "background_cgroup_version", reading::cgroup_version),
        {.name = "background.limit_sufficed", .reading = reading::limit_sufficed},
        {.name = "background.shell",
         .unit = Unit::text,
         .summing = Summing::first,
         .reading = reading::shell},
        {.name = "background.storage_bytes", .unit = Unit::bytes, .reading = reading::company_storage},
        {.name = "background.idle", .reading = reading::company_idle},
        {.name = "usage.overlap_of_work", .unit = Unit::share, .reading = reading::overlap_of_work},
        {.name = "usage.moved_bytes", .unit = Unit::bytes, .reading = reading::moved_bytes},
        {.name = "usage.calls", .unit = Unit::count, .reading = reading::calls},
        {.name = "usage.volume_moved_bytes", .unit = Unit::bytes, .reading = reading::volume_moved},
    };
    static const std::vector<Figure> all = joined({figures_of_every_arm(), own, volumes::figures()});
    return all;
}

}  // namespace fsshare::commands
