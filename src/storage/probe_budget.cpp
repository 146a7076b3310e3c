#include "probe_budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare {
namespace {

// For a run without limits. Nothing says that it has time to spare, so it looks only past a drive's sizes.
constexpr Seconds usual_search_time{15};
constexpr Bytes usual_search_size = 1280_MiB;
constexpr Bytes search_size_with_time = 2_GiB;
constexpr Bytes largest_unasked_ballast = 32_GiB;

Bytes free_space_of(const Place& place) {
    return room_in(place.directory()).bytes.value_or(Bytes::max());
}

}  // namespace

ProbeCost cost_of_probe(const Place& place, const ProbeTerms& terms) {
    const Seconds time = terms.time_limit ? *terms.time_limit / 10 : usual_search_time;
    if (const Bytes known = terms.cache.value_or(Bytes{0}); known > Bytes{0})
        return {.time = time, .written = known * 2};
    const Bytes unlimited = terms.time_limit ? search_size_with_time : usual_search_size;
    return {.time = time,
            .written = std::min({free_space_of(place) / 4, file_size_limit(),
                                 terms.write_limit ? *terms.write_limit / 4 : unlimited})};
}

ProbeBudget::ProbeBudget(const Place& place, const ProbeTerms& terms)
    : terms_(terms), free_(free_space_of(place)) {}

std::optional<std::string> ProbeBudget::obstacle_to(Bytes ballast, Seconds ready_at, double speed) const {
    std::vector<std::string> needs;
    // A tenth stays free for the disk's other users.
    if (const Bytes space = ballast + terms_.space_needed; space + space / 9 > free_) {
        needs.push_back(fmt::format("{} of free space (there is {})", rounded_size(space + space / 9),
                                    rounded_size(free_)));
    }
    if (ballast > file_size_limit()) needs.push_back("a `ulimit -f` of " + rounded_size(ballast));
    const Bytes writing = ballast + ballast / 3;
    if (terms_.write_limit && writing > *terms_.write_limit) {
        needs.push_back(
            fmt::format("`--set write_limit={}`",
                        size_to_type({std::bit_ceil(std::min(writing, Bytes::max() / 2).count)})));
    }
    if (!terms_.write_limit && !terms_.cache && ballast > largest_unasked_ballast)
        needs.emplace_back("its size, as in `--set disk_cache=64GiB`");
    const Seconds time =
        (ready_at + Seconds(speed > 0 ? (terms_.pushes + 1) * ballast.real() / speed : 0)) * 1.25;
    if (terms_.time_limit && time > *terms_.time_limit)
        needs.push_back(fmt::format("`--set time_limit={:.0f}min`", std::ceil(time.count() * 2 / 60)));
    if (needs.empty()) return std::nullopt;
    return fmt::format("Getting past it takes {}.", listed(needs, "and"));
}

}  // namespace fsshare
