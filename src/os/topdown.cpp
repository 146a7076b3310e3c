#include "fsshare/os/topdown.hpp"

#include <cstdlib>

#include "fsshare/base/text.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

constexpr std::array event_names{"topdown-retiring", "topdown-bad-spec", "topdown-fe-bound",
                                 "topdown-be-bound"};

std::uint64_t number_in(std::string_view text) {
    return std::strtoull(std::string(text).c_str(), nullptr, 0);
}

/// Puts a value into the bits that a format such as `config:0-7,32-35` names.
std::optional<std::uint64_t> placed(std::uint64_t value, std::string_view format) {
    constexpr std::string_view field = "config:";
    if (!format.starts_with(field)) return std::nullopt;
    std::uint64_t config = 0;
    for (const std::string_view range : split(format.substr(field.size()), ',')) {
        const std::uint64_t last = std::min<std::uint64_t>(63, number_in(range.substr(range.find('-') + 1)));
        for (std::uint64_t bit = number_in(range); bit <= last; ++bit, value >>= 1U)
            config |= (value & 1U) << bit;
    }
    return config;
}

/// From terms such as `event=0x00,umask=0x80`.
std::optional<std::uint64_t> config_of(const std::string& source, const std::string& event) {
    const std::optional<std::string> terms = read_attribute(source + "/events/" + event);
    if (!terms) return std::nullopt;
    std::uint64_t config = 0;
    for (const std::string_view term : split(*terms, ',')) {
        const std::vector<std::string_view> parts = split(term, '=');
        const std::optional<std::uint64_t> bits =
            placed(parts.size() > 1 ? number_in(parts[1]) : 1,
                   read_attribute(source + "/format/" + std::string(parts.front())).value_or(""));
        if (!bits) return std::nullopt;
        config |= *bits;
    }
    return config;
}

std::optional<TopdownEvents> events_of(const std::string& source) {
    const std::optional<std::uint64_t> type = read_number(source + "/type");
    if (!type) return std::nullopt;
    TopdownEvents found{.type = static_cast<std::uint32_t>(*type), .slots = config_of(source, "slots")};
    for (std::size_t index = 0; index < event_names.size(); ++index) {
        const std::optional<std::uint64_t> config = config_of(source, event_names.at(index));
        if (!config) return std::nullopt;
        found.parts.at(index) = *config;
    }
    return found;
}

}  // namespace

std::optional<TopdownEvents> find_topdown_events(const std::string& sources) {
    // A processor with two sorts of cores lists its large ones as cpu_core.
    const std::optional<TopdownEvents> found = events_of(sources + "/cpu");
    return found ? found : events_of(sources + "/cpu_core");
}

}  // namespace fsshare
