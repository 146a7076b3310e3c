#pragma once

#include <string>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

/// What `fsshare scenarios` shows.
struct Catalogue {
    struct Entry {
        Scenario scenario;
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
