#include "fsshare/base/cpu_list.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

/// The most that Linux can be built for.
constexpr std::uint32_t most_cpus = 8192;

std::uint32_t cpu_number(std::string_view digits, std::string_view whole) {
    digits = trimmed(digits);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc{} || end != digits.end() || number >= most_cpus) {
        throw InputError(fmt::format(R"({} is not a list of CPUs; write numbers below {}, like 2 or "0-3,8")",
                                     in_quotes(whole), most_cpus));
    }
    return number;
}

}  // namespace

CpuList parse_cpu_list(std::string_view text) {
    std::set<std::uint32_t> cpus;
    for (const std::string_view item : split(text, ',')) {
        const std::size_t dash = item.find('-');
        const std::uint32_t first = cpu_number(item.substr(0, dash), text);
        const std::uint32_t last =
            dash == std::string_view::npos ? first : cpu_number(item.substr(dash + 1), text);
        if (last < first) throw InputError(in_quotes(item) + " runs backwards; write the lower CPU first");
        for (std::uint32_t cpu = first; cpu <= last && cpus.size() < most_cpus; ++cpu) cpus.insert(cpu);
    }
    if (cpus.empty()) throw InputError("the list of CPUs is empty");
    return {cpus.begin(), cpus.end()};
}

std::string format_cpu_list(const CpuList& cpus) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
        while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
        ranges.push_back(first == last ? fmt::to_string(cpus[first])
                                       : fmt::format("{}-{}", cpus[first], cpus[last]));
    }
    return join(ranges, ",");
}

}  // namespace fsshare
