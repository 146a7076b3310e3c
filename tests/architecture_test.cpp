// The code keeps to the table of folders in docs/architecture.md.

#include <filesystem>
#include <map>
#include <set>

#include "support/workbench.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

using Folders = std::set<std::string>;

/// Each folder of the table, with all that it may include: what its row names, and whatever those may.
std::map<std::string, Folders> allowed_includes() {
    const std::string page = read_file(source_path("docs/architecture.md"));
    std::map<std::string, Folders> allowed;
    for (const std::string_view line : split(page, '\n')) {
        const auto columns = split(line, '|');
        if (!line.starts_with("| `") || columns.size() != 5) continue;
        Folders own{std::string(split(columns[1], '`').at(1))};
        const std::string name = *own.begin();
        const auto used = split(columns[3], '`');
        for (std::size_t index = 1; index < used.size(); index += 2) {
            INFO(name << " may use only folders above it, and " << used[index] << " is none");
            REQUIRE(allowed.contains(std::string(used[index])));
            const Folders& theirs = allowed.at(std::string(used[index]));
            own.insert(theirs.begin(), theirs.end());
        }
        allowed[name] = own;
    }
    return allowed;
}

}  // namespace

TEST_CASE("each folder includes only what the table of the architecture allows") {
    namespace fs = std::filesystem;
    const std::map<std::string, Folders> allowed = allowed_includes();
    Folders seen;
    for (const std::string& root : {source_path("src"), source_path("include/fsshare")}) {
        for (const auto& entry : fs::recursive_directory_iterator(root)) {
            if (!entry.is_regular_file() || entry.path().filename() == "meson.build") continue;
            const std::string folder = entry.path().parent_path().lexically_relative(root);
            INFO(entry.path().string());
            // The image reader is compiled as a part of `layout`.
            const std::string row = folder == "layout/image" ? "layout" : folder;
            REQUIRE(allowed.contains(row));
            seen.insert(row);
            const std::string code = read_file(entry.path());
            for (const std::string_view line : split(code, '\n')) {
                if (!line.starts_with("#include \"")) continue;
                const fs::path header = split(line, '"').at(1);
                INFO(line);
                if (*header.begin() == "fsshare") {
                    CHECK(allowed.at(row).contains(header.parent_path().lexically_relative("fsshare")));
                } else {
                    CHECK_FALSE(header.has_parent_path());
                    CHECK(fs::exists(entry.path().parent_path() / header));
                }
            }
        }
    }
    CHECK(seen.size() == allowed.size());
}
