#include "fsshare/experiments/cpu_cache/caches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare::cpu_cache {
namespace {

std::optional<Bytes> size_named(const std::string& name) {
    const std::vector<Cache>& caches = own_caches();
    if (name == "page") return page_size();
    if (name == "line") return data_cache(1).value_or(Cache{}).line;
    if (name != "l1" && name != "l1i" && name != "l2" && name != "l3" && name != "ll") return std::nullopt;
    for (const Cache& cache : std::views::reverse(caches)) {
        if ((name == "ll" && !cache.for_code_only) ||
            name == fmt::format("l{}{}", cache.level, cache.for_code_only ? "i" : "")) {
            return cache.size;
        }
    }
    throw InputError(fmt::format(
        "this machine shows no {} in /sys/devices/system/cpu/cpu0/cache, so the size of {} is unknown; write "
        "a size such as \"512KiB\" instead (`fsshare scenarios NAME > my.toml` copies a shipped scenario)",
        caches.empty() ? "caches" : "such cache", in_quotes(name)));
}

std::optional<double> positive_number(std::string_view text) {
    text = trimmed(text);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() && number >= 1e-6 && number <= 1e6
               ? std::optional(number)
               : std::nullopt;
}

}  // namespace

std::uint64_t Cache::colours(Bytes page) const {
    return ways == 0 ? 1 : std::max<std::uint64_t>(1, size.count / ways / page.count);
}

std::vector<Cache> caches_of(std::uint32_t cpu) {
    std::vector<Cache> caches;
    for (const std::string& folder :
         linked_entries(fmt::format("/sys/devices/system/cpu/cpu{}/cache", cpu))) {
        const auto level = read_number(folder + "/level");
        const auto kibibytes = read_number(folder + "/size");
        if (!level || kibibytes.value_or(0) == 0) continue;
        caches.push_back(
            {.level = static_cast<unsigned>(*level),
             .for_code_only = read_attribute(folder + "/type") == "Instruction",
             .size = 1_KiB * kibibytes.value_or(0),
             .ways = read_number(folder + "/ways_of_associativity").value_or(0),
             .line = {std::max<std::uint64_t>(8, read_number(folder + "/coherency_line_size").value_or(64))},
             .shared_by = read_cpu_list(folder + "/shared_cpu_list")});
    }
    std::ranges::stable_sort(caches, {}, &Cache::level);
    return caches;
}

const std::vector<Cache>& own_caches() {
    static const std::vector<Cache> caches = caches_of(0);
    return caches;
}

std::optional<Cache> data_cache(unsigned level) {
    for (const Cache& cache : own_caches()) {
        if (cache.level == level && !cache.for_code_only) return cache;
    }
    return std::nullopt;
}

std::optional<Bytes> size_from_caches(std::string_view text) {
    std::optional<double> factor = 1;
    std::optional<double> divisor = 1;
    if (const std::size_t star = text.find('*'); star != std::string_view::npos) {
        factor = positive_number(text.substr(0, star));
        text.remove_prefix(star + 1);
    }
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
        divisor = positive_number(text.substr(slash + 1));
        text = text.substr(0, slash);
    }
    const std::optional<Bytes> unit = size_named(lower_case(trimmed(text)));
    if (!unit || !factor || !divisor) return std::nullopt;
    return Bytes{static_cast<std::uint64_t>(std::min(unit->real() * *factor / *divisor, 0x1p62))};
}

}  // namespace fsshare::cpu_cache
