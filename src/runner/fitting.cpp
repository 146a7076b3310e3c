#include "fsshare/runner/fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/clock.hpp"
#include "pilot.hpp"

namespace fsshare {
namespace {

/// The forecast is rough, so the first rounds get only this share of what is left.
constexpr double planned_share = 0.9;

/// Tables that share files shrink together, so that all their cells stay comparable.
struct Family {
    std::vector<std::size_t> tables = {};
    std::vector<std::size_t> groups = {};
    std::uint64_t divisor = 1;
    /// Of the first rounds at full size.
    Pace pace = {};
    double bytes = 0;
};

std::vector<Family> families_of(const Plan& plan) {
    std::vector<Family> families(plan.groups.size());
    std::vector<std::size_t> family_of(plan.groups.size());
    std::iota(family_of.begin(), family_of.end(), std::size_t{0});
    for (const std::size_t group : family_of) families[group].groups = {group};
    for (std::size_t table = 0; table < plan.pairings.size(); ++table) {
        std::optional<std::size_t> own;
        for (const Pairing& pairing : plan.pairings[table]) {
            if (pairing.obstacle) continue;
            const std::size_t other = family_of[plan.setups[plan.trials[pairing.baseline].setup].group];
            if (!own) families[own.emplace(other)].tables.push_back(table);
            if (other == *own) continue;
            const Family joining = std::exchange(families[other], {});
            for (const std::size_t group : joining.groups) family_of[group] = *own;
            std::ranges::copy(joining.groups, std::back_inserter(families[*own].groups));
            std::ranges::copy(joining.tables, std::back_inserter(families[*own].tables));
        }
    }
    std::erase_if(families, [](const Family& family) { return family.tables.empty(); });
    return families;
}

class Fitter {
public:
    Fitter(const Plan& plan, const Scenario& scenario, const Kind& kind, const ColdStart& cold_start)
        : plan_(plan),
          scenario_(scenario),
          kind_(kind),
          rounds_(static_cast<double>(std::min(scenario.rounds, first_rounds))),
          pushes_(cold_start.longest_push().count() * pushes_for(plan, scenario, rounds_)),
          families_(families_of(plan)) {}

    [[nodiscard]] bool can_shorten() const {
        return std::ranges::any_of(families_, [this](const Family& family) { return can_halve(family); });
    }

    /// For one execution that has so much time and writing. False if the work fits as it is.
    bool fit(const Paces& paces, double seconds, double written) {
        for (Family& family : families_) add_up(family, paces);
        while (halve(&Pace::written, written, 0)) {
        }
        double fixed = pushes_;
        for (const Family& family : families_) fixed += family.pace.fixed;
        while (halve(&Pace::scalable, seconds, fixed)) {
        }
        return !shortening().empty();
    }

    [[nodiscard]] Shortening shortening() const {
        Shortening divisors;
        for (const Family& family : families_) {
            for (const std::size_t table : family.tables) {
                if (family.divisor > 1) divisors[scenario_.tables[table].name] = family.divisor;
            }
        }
        return divisors;
    }

private:
    void add_up(Family& family, const Paces& paces) const {
        family = {.tables = family.tables, .groups = family.groups};
        const auto add = [&family](const Pace& pace, const Cost& cost, double times) {
            family.pace = {.fixed = family.pace.fixed + pace.fixed * times,
                           .scalable = family.pace.scalable + pace.scalable * times,
                           .written = family.pace.written + pace.written * times};
            family.bytes += (cost.written + cost.read).real() * times;
        };
        for (const std::size_t group : family.groups) {
            for (const std::size_t index : plan_.groups[group].setups) {
                const Setup& setup = plan_.setups[index];
                add(paces.builds[index], setup.cost, plan_.groups[group].rebuilds_each_round() ? rounds_ : 1);
                for (const TrialId trial : setup.actions) {
                    add(paces.actions[trial], plan_.trials[trial].cost,
                        rounds_ * static_cast<double>(runs_in_a_round(plan_.trials[trial], scenario_)));
                }
            }
        }
    }

    [[nodiscard]] bool can_halve(const Family& family) const {
        return std::ranges::all_of(family.tables, [&](std::size_t table) {
            return std::ranges::all_of(scenario_.tables[table].cells, [&](const Cell& cell) {
                return kind_.shortened(cell.baseline, family.divisor * 2) &&
                       kind_.shortened(cell.variant, family.divisor * 2);
            });
        });
    }

    /// Of the families that take much, the one that takes most for each byte shrinks first. False if all
    /// fits, or if shrinking would hardly help.
    bool halve(double Pace::* part, double limit, double fixed) {
        const auto taken_by = [part](const Family& family) {
            return family.pace.*part / static_cast<double>(family.divisor);
        };
        double all = fixed;
        double halvable = 0;
        double most = 0;
        std::vector<Family*> candidates;
        for (Family& family : families_) {
            all += taken_by(family);
            if (!can_halve(family)) continue;
            candidates.push_back(&family);
            halvable += taken_by(family);
            most = std::max(most, taken_by(family));
        }
        if (all <= limit * planned_share || halvable <= all / 5) return false;
        std::erase_if(candidates, [&](const Family* family) { return taken_by(*family) < most / 4; });
        std::ranges::max(candidates, {}, [part](const Family* family) {
            return family->pace.*part / family->bytes;
        })->divisor *= 2;
        return true;
    }

    const Plan& plan_;
    const Scenario& scenario_;
    const Kind& kind_;
    double rounds_;
    double pushes_;
    std::vector<Family> families_;
};

/// A swept size follows its arm. False if the work is too small.
bool shorten_cell(Cell& cell, std::uint64_t divisor, const Kind& kind) {
    const std::optional<Workload> baseline = kind.shortened(cell.baseline, divisor);
    const std::optional<Workload> variant = kind.shortened(cell.variant, divisor);
    if (!baseline || !variant) return false;
    for (const auto& [name, value] : Fields(cell.parameters)) {
        constexpr std::string_view of_baseline = "baseline_";
        const std::string key = name.starts_with(of_baseline) ? name.substr(of_baseline.size()) : name;
        if (variant->find(key) == nullptr) continue;
        cell.parameters.set(name,
                            (key == name && cell.variant.at(key) == value ? *variant : *baseline).at(key));
    }
    cell.baseline = *baseline;
    cell.variant = *variant;
    return true;
}

}  // namespace

Shortening fit_to_limits(const Plan& plan, const Scenario& scenario, const Kind& kind, Experiment& experiment,
                         Spent& spent, const std::function<void(const std::string&)>& on_step) {
    if (kind.shortened == nullptr || (!scenario.time_limit && !scenario.write_limit)) return {};
    Fitter fitter(plan, scenario, kind, *experiment.cold_start);
    if (!fitter.can_shorten()) return {};

    const Stopwatch watch;
    const StepListener listener(experiment, on_step);
    Pilot pilot(plan, kind, experiment, spent);
    const Bytes write_limit = scenario.write_limit.value_or(Bytes::max());
    const auto needs_shortening = [&] {
        const auto executions = static_cast<double>(scenario.executions);
        const Seconds left = scenario.time_limit.value_or(Seconds::max()) - spent.time - watch.elapsed();
        return fitter.fit(pilot.paces(), left.count() / executions,
                          (write_limit.real() - spent.written.real()) / executions);
    };
    for (int pass = 0; pass < 2 && scenario.time_limit && watch.elapsed() < *scenario.time_limit / 8;
         ++pass) {
        pilot.take_samples(*scenario.time_limit / 8, write_limit / 16);
        if (!needs_shortening()) return {};
    }
    return needs_shortening() ? fitter.shortening() : Shortening();
}

void shorten(Scenario& scenario, const Shortening& shortening, const Kind& kind) {
    for (Table& table : scenario.tables) {
        const auto divisor = shortening.find(table.name);
        if (divisor == shortening.end()) continue;
        scenario.shortened.insert(*divisor);
        for (Cell& cell : table.cells) {
            if (kind.shortened == nullptr || divisor->second == 0 ||
                !shorten_cell(cell, divisor->second, kind))
                throw InputError(fmt::format("the work of table {} is too small", in_quotes(table.name)));
        }
    }
}

Note note_on_shortening(const Scenario& scenario) {
    std::map<std::uint64_t, std::vector<std::string>> by_divisor;
    for (const Table& table : scenario.tables) {
        if (const auto divisor = scenario.shortened.find(table.name); divisor != scenario.shortened.end())
            by_divisor[divisor->second].push_back(in_quotes(table.title.empty() ? table.name : table.title));
    }
    std::vector<std::string> parts;
    for (const auto& [divisor, tables] : by_divisor) {
        std::string where =
            " in " + (tables.size() > 2 ? counted(tables.size(), "table") : listed(tables, "and"));
        if (tables.size() == scenario.tables.size()) where.clear();
        parts.push_back(fmt::format("1/{} of the size asked for{}", divisor, where));
    }
    return Note{.code = "shortened"_code,
                .message = fmt::format(
                    "To keep within the limits, both arms' files are {}. For the full size, raise {}.",
                    listed(parts, "and"), limits_of(scenario))};
}

}  // namespace fsshare
