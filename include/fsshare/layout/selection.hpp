#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// The patterns of `--exclude`, which work as for du. One without a slash matches a name. One with a slash
/// matches a whole path, or its end from any name on.
class Exclusions {
public:
    Exclusions() = default;
    explicit Exclusions(std::vector<std::string> patterns);

    [[nodiscard]] bool empty() const { return patterns_.empty(); }
    [[nodiscard]] const std::vector<std::string>& patterns() const { return patterns_; }
    /// Looks at the path's last name only, and not at the directories above it.
    [[nodiscard]] bool match(const std::string& path) const;

private:
    std::vector<std::string> patterns_;
};

/// Takes the files that match, or that lie in a directory that does, out of a layout that was read whole.
void exclude(Layout& layout, const Exclusions& exclusions);

void warn_if_nothing_is_excluded(Layout& layout, const Exclusions& exclusions);

/// Keeps only the file or the tree at `path`, which may be given from a root. The files next to them become
/// surroundings. Throws InputError if there is nothing there.
void narrow(Layout& layout, const std::string& path);

/// Of `candidates`, those that lie next to a piece of a fragmented file become the layout's surroundings.
void set_surroundings(Layout& layout, std::vector<FileLayout> candidates);

}  // namespace fsshare
