#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/scenario/outline.hpp"

namespace fsshare {

/// What `fsshare scenarios` shows.
struct Catalogue {
    struct Entry {
        ScenarioOutline scenario;
        /// Unknown if it names a cache that this machine does not show.
        std::optional<std::size_t> cells;
        std::string toml;
    };
    std::vector<Entry> entries;
    /// The names and titles of published tables.
    std::vector<std::pair<std::string, std::string>> published;
};

[[nodiscard]] doc::Document document_of(const Catalogue& catalogue);

/// `fsshare-scenarios`.
[[nodiscard]] std::string json_text_of(const Catalogue& catalogue);

/// The shipped scenario of that name; without a name, all that is shipped. Throws InputError.
[[nodiscard]] Catalogue catalogue_of(const std::optional<std::string>& name);

}  // namespace fsshare
