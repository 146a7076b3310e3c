#pragma once

#include <regex>

#include "layouts.hpp"

namespace fsshare::test {

/// Builds images without root, by mke2fs -d and debugfs.
struct ImageBench : Workbench {
    void make(const std::string& name, const Words& options, const std::string& size = "32M") const {
        must_run(Words{"mke2fs", "-q", "-F", "-d", target} + options + Words{home / name, size});
    }

    void shell(const std::string& script) const {
        must_run({"sh", "-ec", "cd \"$0\"; " + script, home.path()});
    }

    void debugfs(const std::string& commands) const {
        write_file(home / "commands", commands + "\n");
        must_run({"debugfs", "-w", "-f", home / "commands", home / "image"});
    }

    [[nodiscard]] std::uint64_t number_from(const Words& tool, const std::string& pattern) const {
        const std::string text = must_run(tool + Words{home / "image"});
        std::smatch match;
        REQUIRE(std::regex_search(text, match, std::regex(pattern)));
        return std::stoull(match.str(1), nullptr, 0);
    }

    void overwrite(std::uint64_t offset, std::uint64_t size) const {
        write_at(File::open(home / "image", O_WRONLY), {offset}, {size});
    }

    /// A disk with 16 MiB partitions; those that are named get the image of that name.
    void partition(const std::string& label, const Words& contents) const {
        std::string script = "truncate -s 64M disk && printf 'label: " + label + "\\n";
        std::string copies;
        for (std::size_t index = 0; index < contents.size(); ++index) {
            const std::string start = std::to_string(1 + 16 * index);
            script += start + "MiB,16MiB\\n";
            if (!contents[index].empty()) {
                copies += " && dd conv=notrunc bs=1M of=disk seek=" + start + " if=" + contents[index];
            }
        }
        must_run({"sh", "-c", "cd \"$0\" && " + script + "' | sfdisk -q disk" + copies, home.path()});
    }

    const Words scan{"layout", "--image", "image"};
};

}  // namespace fsshare::test
