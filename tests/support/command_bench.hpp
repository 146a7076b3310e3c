#pragma once

#include <filesystem>

#include "workbench.hpp"

namespace fsshare::test {

class CommandBench : public Workbench {
public:
    [[nodiscard]] static Words together(const Words& arguments, int rounds = 2) {
        return Words{"together",      "--set",    "rounds=" + std::to_string(rounds),
                     "--set",         "warmup=0", "--set",
                     "precision=off", "--set",    "company_timeout=0.6s"} +
               arguments;
    }

    /// Of the processes whose numbers the commands have added to the file `pids`.
    [[nodiscard]] std::size_t survivors() const {
        const std::string pids = read_file(home / "pids");
        return static_cast<std::size_t>(std::ranges::count_if(
            split(trimmed(pids), '\n'),
            [](std::string_view pid) { return std::filesystem::exists("/proc/" + std::string(pid)); }));
    }

    void wait_for_pids(std::ptrdiff_t count) const {
        wait_for([&] {
            return std::filesystem::exists(home / "pids") &&
                   std::ranges::count(read_file(home / "pids"), '\n') >= count;
        });
    }
};

inline const Json& first_of(const Json& report, std::size_t table) {
    return report["tables"][table]["cells"][0];
}

inline const Json& cells_named(const Json& report, const std::string& table) {
    for (const Json& own : report["tables"]) {
        if (own["name"] == table) return own["cells"];
    }
    throw std::out_of_range("there is no table " + table + " in " + report["findings"].dump());
}

}  // namespace fsshare::test
