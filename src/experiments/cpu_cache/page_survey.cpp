#include "fsshare/experiments/cpu_cache/page_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/experiments/cpu_cache/page_model.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/scheduling.hpp"
#include "trial.hpp"

namespace fsshare::cpu_cache {
namespace {

constexpr std::size_t most_placements = 48;
constexpr std::size_t fewest_placements = 6;
constexpr Bytes memory_for_placements = 512_MiB;
constexpr int passes = 3;

std::vector<std::uint64_t> visible_frames(const Memory& memory, std::size_t pages) {
    auto frames = frames_of(memory.bytes().first(pages * page_size().count));
    if (!frames) {
        throw InputError(
            "the frames of pages cannot be seen in /proc/self/pagemap without privilege; run as root");
    }
    return std::move(*frames);
}

/// All lines at one offset in their pages fare alike, so the trace keeps to the first of each page.
void add_stack_distances(PageSurvey& survey, const Memory& memory, const std::vector<std::uint64_t>& frames) {
    const std::uint64_t first_page =
        reinterpret_cast<std::uintptr_t>(memory.bytes().data()) / survey.page.count;
    const std::size_t warm_up =
        16 * std::min<std::size_t>(frames.size(), 4 * survey.pages_by_colour.size() * survey.cache.ways);
    std::vector<std::uint64_t> by_address(warm_up + 500'000);
    std::vector<std::uint64_t> by_frame(by_address.size());
    for (std::size_t access = 0; access < by_address.size(); ++access) {
        const std::uint64_t page = (Seed(1) / access).below(frames.size());
        by_address[access] = first_page + page;
        by_frame[access] = frames[page];
    }
    survey.virtual_distances =
        stack_distances(by_address, warm_up, survey.pages_by_colour.size(), survey.cache.ways);
    survey.physical_distances =
        stack_distances(by_frame, warm_up, survey.pages_by_colour.size(), survey.cache.ways);
}

/// Uniformly random lines, as the model assumes; a cycle would make every page of a crowded colour miss.
class RandomAccesses final : public Task {
public:
    RandomAccesses(const Memory& memory, Bytes size, Bytes line)
        : words_(memory.as<const volatile std::uint64_t>(size.count / 8)),
          lines_(size.count / line.count),
          words_per_line_(line.count / 8) {}

    void run(std::size_t /*part*/) override {
        // The memory holds zeros. Adding them makes each access wait for the last.
        std::uint64_t state = state_;
        for (std::uint64_t left = accesses(); left > 0; --left) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            state += words_[Seed(state).below(lines_) * words_per_line_];
        }
        state_ = state;
    }

    [[nodiscard]] double units() const override { return static_cast<double>(accesses()); }

private:
    [[nodiscard]] std::uint64_t accesses() const { return std::max<std::uint64_t>(lines_, 4096); }

    std::span<const volatile std::uint64_t> words_;
    std::uint64_t lines_;
    std::uint64_t words_per_line_;
    std::uint64_t state_ = 1;
};

/// Every sixth placement is coloured, which widens the range of conflicts.
MissPenalty measure_penalty(const PageSurvey& survey) {
    const std::size_t pages = survey.page_colours.size();
    const Bytes size = survey.page * pages;
    const std::uint64_t colours = survey.pages_by_colour.size();
    const std::size_t count =
        std::clamp<std::size_t>(memory_for_placements.count / size.count, fewest_placements, most_placements);
    const Pinned pinned(allowed_cpus().front());
    // All are held at once, or the kernel would give the same frames again.
    std::deque<Memory> placements;
    MissPenalty penalty;
    while (placements.size() < count) {
        const bool evenly = placements.size() % 6 == 0 && pages * count <= 16'384 &&
                            !obstacle_to(Placement::coloured, size, colours);
        const Memory& memory =
            placements.emplace_back(size, evenly ? Placement::coloured : Placement::usual, colours);
        penalty.samples.push_back(
            {.conflicts =
                 conflicts_in(pages_by_colour(visible_frames(memory, pages), colours), survey.cache.ways),
             .access = Seconds::max()});
    }
    // The least of several passes, as a disturbance only ever adds time.
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t index = 0; index < count; ++index) {
            RandomAccesses task(placements[index], size, survey.cache.line);
            penalty.samples[index].access = std::min(penalty.samples[index].access, run_trial(task, {}).time);
        }
    }

    std::vector<double> miss_rates;
    std::vector<double> times;
    for (const auto& [conflicts, access] : penalty.samples) {
        miss_rates.push_back(static_cast<double>(conflicts) / static_cast<double>(pages));
        times.push_back(access.count());
    }
    if (std::ranges::min(miss_rates) == std::ranges::max(miss_rates)) return penalty;
    const Line line = fit_line(miss_rates, times);
    const double half = student_t(static_cast<double>(count - 2)) * line.slope_error;
    penalty.per_miss = Seconds(line.slope);
    penalty.interval = {.low = line.slope - half, .high = line.slope + half};
    return penalty;
}

void add_limits_of_model(PageSurvey& survey) {
    const auto warn = [&survey](const char* code, const char* message) {
        survey.warnings.push_back({.code = code, .message = message});
    };
    if (survey.cache.level >= 3) {
        warn("hashed_cache"_code,
             "Most last-level caches spread addresses over their slices by a hash, so colours, and all that "
             "follows from them, may not hold for this one.");
    }
    if (survey.pages_by_colour.size() == 1) {
        warn("one_colour"_code,
             "A way of this cache is no larger than a page, so placement cannot matter to it.");
    }
    const std::vector<Check> checks = check_machine();
    if (std::ranges::find(checks, "virtualisation", &Check::id)->status == Check::Status::warn) {
        warn("virtual_machine"_code,
             "These are a virtual machine's frames. They keep their colours on the host only if it backs "
             "them with huge pages; if so, --penalty finds a clear slope.");
    }
}

}  // namespace

PageSurvey survey_pages(Bytes size, unsigned level, Placement placement, bool with_penalty) {
    const std::optional<Cache> cache = data_cache(level);
    if (!cache || cache->ways == 0) {
        throw InputError(fmt::format(
            "this machine shows no level {} cache with its ways; `lscpu -C` lists what it has", level));
    }
    const Bytes needed = size * (with_penalty ? fewest_placements + 1 : 1);
    if (const auto available = available_memory(); available && needed > *available / 2) {
        throw InputError(fmt::format("that needs {} of memory, over half of the {} available",
                                     rounded_size(needed), rounded_size(*available)));
    }
    PageSurvey survey{.cache = *cache, .page = page_size(), .placement = placement};
    const Colouring colouring{.colours = cache->colours(survey.page), .ways = cache->ways};
    if (const auto reason = obstacle_to(placement, size, colouring.colours)) {
        throw InputError("--pages: " + *reason);
    }

    const Memory memory(size, placement, colouring.colours);
    const std::vector<std::uint64_t> frames = visible_frames(memory, units_covering(size, survey.page));
    for (const std::uint64_t frame : frames) survey.page_colours.push_back(frame % colouring.colours);
    survey.pages_by_colour = pages_by_colour(frames, colouring.colours);
    survey.contiguity = contiguity_of(frames);
    survey.conflicts = conflicts_in(survey.pages_by_colour, colouring.ways);
    survey.fewest_conflicts = fewest_conflicts(frames.size(), colouring);
    survey.expected_conflicts = expected_conflicts(frames.size(), colouring);
    survey.miss_rate = predicted_miss_rate(survey.pages_by_colour, colouring.ways);
    add_stack_distances(survey, memory, frames);
    if (!memory.is_placed_as_asked()) {
        survey.warnings.push_back(
            {.code = "not_placed"_code,
             .message =
                 "The kernel did not place all of the buffer as asked; the figures are for what it gave."});
    }
    add_limits_of_model(survey);
    if (with_penalty) survey.penalty = measure_penalty(survey);
    return survey;
}

}  // namespace fsshare::cpu_cache
