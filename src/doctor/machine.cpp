#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "fsshare/base/cpu_list.hpp"

#include "fsshare/base/units.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/os/sysfs.hpp"
#include "outcomes.hpp"

namespace fsshare {
namespace {

using namespace doctor;

constexpr const char* cpu_folder = "/sys/devices/system/cpu";

class MachineDoctor {
public:
    explicit MachineDoctor(std::string root)
        : root_(std::move(root)),
          cpu_(root_ + cpu_folder),
          online_(read_cpu_list(cpu_ + "/online")),
          isolated_(read_cpu_list(cpu_ + "/isolated")) {}

    [[nodiscard]] Check governor() const {
        std::set<std::string> governors;
        for (const std::uint32_t cpu : online_) {
            if (auto name = read_attribute(fmt::format("{}/cpu{}/cpufreq/scaling_governor", cpu_, cpu))) {
                governors.insert(*name);
            }
        }
        if (governors.empty()) return unknown("no frequency scaling is shown here");
        const std::string found = join({governors.begin(), governors.end()}, ", ");
        return found == "performance"
                   ? ok(found)
                   : warn(found, "The clock rate follows the load: `cpupower frequency-set -g performance`");
    }

    [[nodiscard]] Check turbo() const {
        const auto judge = [](bool on, const char* switch_off) {
            return on ? warn("on", fmt::format("The clock rate follows the temperature: `echo {}`",
                                               fmt::format(fmt::runtime(switch_off), cpu_folder)))
                      : ok("off");
        };
        if (const auto off = read_number(cpu_ + "/intel_pstate/no_turbo")) {
            return judge(*off == 0, "1 > {}/intel_pstate/no_turbo");
        }
        if (const auto on = read_number(cpu_ + "/cpufreq/boost")) {
            return judge(*on != 0, "0 > {}/cpufreq/boost");
        }
        return unknown();
    }

    [[nodiscard]] Check smt() const {
        const auto active = read_number(cpu_ + "/smt/active");
        if (!active) return unknown();
        return *active == 0
                   ? ok("off")
                   : warn("on",
                          fmt::format("Two CPUs share each core and its caches: `echo off > {}/smt/control`",
                                      cpu_folder));
    }

    [[nodiscard]] Check isolated_cores() const {
        if (!read_attribute(cpu_ + "/isolated")) return unknown();
        if (!isolated_.empty()) return ok(format_cpu_list(isolated_));
        if (online_.size() < 2) return ok("none, with one CPU");
        return warn(
            "none",
            fmt::format("Other work shares the CPU: boot with `isolcpus={0}`, and run with `--set cpu={0}`",
                        quiet_cpus()));
    }

    [[nodiscard]] Check tickless_cores() const {
        if (!read_attribute(cpu_ + "/nohz_full")) return unknown("this kernel does not show any");
        if (const CpuList tickless = read_cpu_list(cpu_ + "/nohz_full"); !tickless.empty()) {
            return ok(format_cpu_list(tickless));
        }
        if (online_.size() < 2) return ok("none, with one CPU");
        return warn("none",
                    fmt::format("The timer interrupts every CPU: boot with `nohz_full={0} rcu_nocbs={0}`",
                                quiet_cpus()));
    }

    [[nodiscard]] Check irq_affinity() const {
        const CpuList quiet = isolated_.empty() && !online_.empty() ? CpuList{online_.back()} : isolated_;
        std::size_t seen = 0;
        std::size_t reaching = 0;
        for (const std::string& interrupt : linked_entries(root_ + "/proc/irq")) {
            const CpuList targets = read_cpu_list(interrupt + "/smp_affinity_list");
            if (!targets.empty()) ++seen;
            if (std::ranges::find_first_of(targets, quiet) != targets.end()) ++reaching;
        }
        if (seen == 0 || quiet.empty()) return unknown();
        const std::string found = fmt::format("{} of {} may reach CPU {}", reaching,
                                              counted(seen, "interrupt"), format_cpu_list(quiet));
        if (reaching == 0 || online_.size() < 2) return ok(found);
        CpuList others = online_;
        std::erase_if(others, [&quiet](std::uint32_t cpu) { return std::ranges::count(quiet, cpu) > 0; });
        if (others.empty()) return ok(found);
        return warn(found, fmt::format("They break into trials there. Some cannot be moved, and the others "
                                       "can: `systemctl stop irqbalance; echo {} | tee "
                                       "/proc/irq/*/smp_affinity_list`",
                                       format_cpu_list(others)));
    }

    [[nodiscard]] Check watchdog() const {
        const auto on = read_number(root_ + "/proc/sys/kernel/watchdog");
        if (!on) return unknown();
        return *on == 0 ? ok("off")
                        : warn("on",
                               "It interrupts every CPU, and may hold a performance counter: `sysctl "
                               "kernel.watchdog=0`");
    }

    [[nodiscard]] Check page_table_isolation() const {
        const auto state = read_attribute(cpu_ + "/vulnerabilities/meltdown");
        if (!state) return unknown();
        if (state->find("PTI") == std::string::npos) return ok("off");
        if (has_cpu_flag("pcid")) return ok("on, and cheap with PCID");
        return warn("on, without PCID",
                    "Every system call empties the TLB. On a machine that runs no untrusted code, boot with "
                    "`pti=off`");
    }

    [[nodiscard]] Check huge_pages() const {
        constexpr const char* setting = "/sys/kernel/mm/transparent_hugepage/enabled";
        const auto mode = read_choice(root_ + setting);
        if (!mode) return unknown();
        if (*mode != "always") return ok(*mode);
        return warn(
            *mode,
            fmt::format(
                "Memory gets huge pages by luck, and is compacted in the background: `echo madvise > {}`",
                setting));
    }

    [[nodiscard]] Check swap() const {
        const auto total = read_named_number(root_ + "/proc/meminfo", "SwapTotal");
        if (!total) return unknown();
        return *total == 0 ? ok("none")
                           : warn(rounded_size(1_KiB * *total),
                                  "Filling the page cache can start swapping: `swapoff -a`");
    }

    [[nodiscard]] Check clock_source() const {
        const std::string folder = "/sys/devices/system/clocksource/clocksource0";
        const auto source = read_attribute(root_ + folder + "/current_clocksource");
        if (!source) return unknown();
        if (*source != "hpet" && *source != "acpi_pm" && *source != "jiffies") return ok(*source);
        const bool offered =
            !item_named("tsc", read_attribute(root_ + folder + "/available_clocksource").value_or(""), ' ')
                 .empty();
        return warn(*source, "This clock is slow to read, or coarse, and every call is timed: " +
                                 (offered ? fmt::format("`echo tsc > {}/current_clocksource`", folder)
                                          : "`dmesg | grep -i tsc` says why there is no better one"));
    }

    [[nodiscard]] Check load() const {
        const auto averages = read_attribute(root_ + "/proc/loadavg");
        if (!averages || online_.empty()) return unknown();
        const double load = std::strtod(averages->c_str(), nullptr);
        const std::string found = fmt::format("{:.2f} on {}", load, counted(online_.size(), "CPU"));
        // An earlier run leaves a load of 1 behind for a minute.
        if (load <= std::max(1.2, static_cast<double>(online_.size()) / 2)) return ok(found);
        return warn(found, "Other work ran in the last minute. `top` shows what.");
    }

    [[nodiscard]] Check virtualisation() const {
        constexpr const char* advice =
            "The host's other guests cannot be seen from here, and its cache may be larger than fsshare "
            "looks for. "
            "Use `--set executions=5`; for a disk, have the host attach it uncached.";
        if (const auto type = read_attribute(root_ + "/sys/hypervisor/type")) {
            return warn("a guest of " + *type, advice);
        }
        if (has_cpu_flag("hypervisor")) return warn("a virtual machine", advice);
        // Only x86 has that flag.
        return read_named_text(root_ + "/proc/cpuinfo", "flags") ? ok("none") : unknown();
    }

private:
    [[nodiscard]] std::string quiet_cpus() const {
        return format_cpu_list(isolated_.empty() ? CpuList{online_.back()} : isolated_);
    }

    [[nodiscard]] bool has_cpu_flag(std::string_view flag) const {
        return !item_named(flag, read_named_text(root_ + "/proc/cpuinfo", "flags").value_or(""), ' ').empty();
    }

    std::string root_;
    std::string cpu_;
    CpuList online_;
    CpuList isolated_;
};

}  // namespace

std::vector<Check> check_machine(const std::string& root) {
    const MachineDoctor machine(root);
    return {named("governor", machine.governor()),
            named("turbo", machine.turbo()),
            named("smt", machine.smt()),
            named("isolated_cores", machine.isolated_cores()),
            named("tickless_cores", machine.tickless_cores()),
            named("irq_affinity", machine.irq_affinity()),
            named("watchdog", machine.watchdog()),
            named("page_table_isolation", machine.page_table_isolation()),
            named("huge_pages", machine.huge_pages()),
            named("swap", machine.swap()),
            named("clock_source", machine.clock_source()),
            named("load", machine.load()),
            named("virtualisation", machine.virtualisation())};
}

}  // namespace fsshare
