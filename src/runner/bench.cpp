#include "bench.hpp"

#include <algorithm>

#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

/// The branches of an execution's seed.
enum Purpose : std::uint8_t { setup_contents = 2, action_choices, build_choices };

}  // namespace

Bench::Bench(const Plan& plan, Experiment& experiment, const ExecutionTerms& terms,
             const Surroundings& surroundings, std::function<void()> announce)
    : stock(plan, experiment, terms.places),
      budget(plan, terms, surroundings.clock),
      speeds(terms.speeds),
      plan_(plan),
      experiment_(experiment),
      surroundings_(surroundings),
      announce_(std::move(announce)),
      seed_(terms.seed),
      stored_speeds_(speeds.size()) {
    for (const Setup& setup : plan.setups) cold_bytes_ += setup.is_read_cold ? setup.cost.written.real() : 0;
}

// Sets that wait push each other out of the disk's cache, which takes no time. More of them are worth
// building only while that is quicker than reading ballast.
std::size_t Bench::queue_length(std::size_t setup) const {
    constexpr double longest = 8;
    const ColdStart& cold = *experiment_.cold_start;
    if (!plan_.setups[setup].is_read_cold || !stock.waits_for_a_cache()) return 1;
    return static_cast<std::size_t>(
        std::max(1.0, std::min({longest, cold.distance().real() / cold_bytes_ + 3,
                                2 * cold.longest_push().count() / budget.of_build(setup).seconds})));
}

bool Bench::lacks(std::size_t setup, std::size_t duel) const {
    const std::size_t unused = stock.count_unused(setup, duel);
    const std::size_t length = queue_length(setup);
    // Building ahead must leave most of the limit on writing to the trials, and ends with the time.
    constexpr double caution = 8;
    return unused == 0 ||
           (unused < (plan_.duels[duel].wants_fresh_sets ? length / 2 : length) &&
            (stock.of(setup).size() >= length || stock.has_room_for(setup)) &&
            budget.allows({.written = budget.of_build(setup).written * caution}, budget.spent(), 0.1));
}

int Bench::builds_for(std::size_t duel) const {
    const Trial& baseline = plan_.trials[plan_.duels[duel].baseline];
    const std::size_t other = plan_.trials[plan_.duels[duel].variant].setup;
    if (baseline.is_build || !stock.holds_both(baseline.setup, other)) return 2;
    const auto lacking = [&](std::size_t setup) { return stock.count_unused(setup, duel) == 0 ? 1 : 0; };
    return lacking(baseline.setup) + (other != baseline.setup ? lacking(other) : 0);
}

Expense Bench::expense_of(std::size_t duel, double pairs) const {
    const Duel& own = plan_.duels[duel];
    const std::size_t one = plan_.trials[own.baseline].setup;
    const std::size_t other = plan_.trials[own.variant].setup;
    const double builds =
        builds_for(duel) + (own.wants_fresh_sets ? (pairs - 1) * (one == other ? 1 : 2) : 0);
    const Expense building = (budget.of_build(one) + budget.of_build(other)) * (builds / 2);
    if (plan_.trials[own.baseline].is_build) return building;
    return building + acting_of(duel) * pairs;
}

Expense Bench::acting_of(std::size_t duel) const {
    return budget.of_action(plan_.duels[duel].baseline) + budget.of_action(plan_.duels[duel].variant);
}

// Most noise is that of a single read, and not that of where the files landed. Behind a disk's cache, another
// read would first have to push the set out again.
int Bench::pairs_from_a_set(std::size_t duel) const {
    constexpr double most = 5;
    const Duel& own = plan_.duels[duel];
    const Trial& baseline = plan_.trials[own.baseline];
    if (!own.wants_fresh_sets || baseline.is_build || stock.waits_for_a_cache()) return 1;
    const Expense building =
        budget.of_build(baseline.setup) + budget.of_build(plan_.trials[own.variant].setup);
    // An odd number lets the other arm have the first read of the next sets.
    return static_cast<int>(std::min(most, budget.times_as_dear(building, acting_of(duel)) / 2)) / 2 * 2 + 1;
}

BuiltSet& Bench::set_for(std::size_t setup, std::size_t duel, Stock::Sets taken) {
    // A queue has a few sets, so this bound ends only a loop in which each build drops an unused one.
    for (int built = 0; built < 8 && lacks(setup, duel); ++built) build(setup, taken, nullptr);
    return *stock.next_for(setup, duel, taken);
}

bool Bench::provide(Round& round) {
    const Trial& first = plan_.trials[round.trials.front()];
    const Trial& second = plan_.trials[round.trials.back()];
    if (!stock.holds_both(first.setup, second.setup)) return false;
    if (first.is_build) return true;
    for (std::size_t arm = 0; arm < round.trials.size(); ++arm) {
        const std::size_t setup = plan_.trials[round.trials[arm]].setup;
        round.sets[arm] = arm > 0 && setup == first.setup ? stock.next_for(setup, round.duel, round.sets)
                                                          : &set_for(setup, round.duel, round.sets);
    }
    return true;
}

std::vector<TrialRecord> Bench::run(const Round& round, std::int64_t number) {
    ColdStart& cold = *experiment_.cold_start;
    std::vector<TrialRecord> records;
    // First all that would otherwise come between the arms.
    for (std::size_t index = 0; index < round.trials.size(); ++index) {
        const Trial& trial = plan_.trials[round.trials[index]];
        if (trial.is_build) stock.shorten_queue(trial.setup, queue_length(trial.setup), {});
        if (round.sets[index] != nullptr && trial.cost.cold == Cold::set)
            cold.push_out(round.sets[index]->number);
    }
    for (std::size_t index = 0; index < round.trials.size(); ++index) {
        const Trial& trial = plan_.trials[round.trials[index]];
        TrialRecord& record = records.emplace_back(TrialRecord{
            .trial = round.trials[index], .round = number, .measurements = {}, .is_repeat = round.is_repeat});
        BuiltSet* set = round.sets[index];
        // Where the arms' sets cannot exist together, each is built just before its trial.
        if (set == nullptr) set = &build(trial.setup, {}, trial.is_build ? &record : nullptr);
        if (!trial.is_build) act(*set, record);
        last_fixture = set->fixture.get();
        record.speeds.assign(speeds.begin() + static_cast<std::ptrdiff_t>(stored_speeds_), speeds.end());
        stored_speeds_ = speeds.size();
        surroundings_.store_trial(record);
        if (!stock.holds_both(trial.setup, plan_.trials[round.trials.back()].setup))
            inspect(trial.setup, number);
    }
    for (const TrialId trial : round.trials) inspect(plan_.trials[trial].setup, number);
    ++rounds_;
    return records;
}

BuiltSet& Bench::build(std::size_t setup, Stock::Sets taken, TrialRecord* record) {
    const Setup& planned = plan_.setups[setup];
    const Seconds start = surroundings_.clock();
    last_fixture = nullptr;
    stock.shorten_queue(setup, queue_length(setup), taken);
    const bool crowded = stock.make_room(setup, taken);
    TrialRecord untimed;
    std::unique_ptr<Fixture> fixture;
    const Bytes written = measure(planned.cost, record != nullptr ? *record : untimed, [&] {
        fixture = experiment_.new_fixture(planned.workload, seed_ / setup_contents / builds_++);
        std::vector<Measurement> measurements =
            fixture->build(record != nullptr, seed_ / build_choices / rounds_);
        for (Measurement& measurement : measurements) {
            if (record == nullptr) measurement.traffic.phase.reset();
        }
        return measurements;
    });
    BuiltSet& set = stock.add(setup, std::move(fixture));
    stock.touch(set);
    budget.built(setup, surroundings_.clock() - start, written);
    if (crowded) on_crowding(setup);
    return set;
}

void Bench::act(BuiltSet& set, TrialRecord& record) {
    const Trial& trial = plan_.trials[record.trial];
    ColdStart& cold = *experiment_.cold_start;
    if (trial.cost.cold == Cold::set) cold.push_out(set.number);
    const Seconds start = surroundings_.clock();
    const Bytes written = measure(trial.cost, record, [&] {
        return set.fixture->act(trial.workload, seed_ / action_choices / rounds_);
    });
    if (trial.cost.cold == Cold::set) stock.touch(set);
    set.was_acted_on = true;
    budget.acted(record.trial, surroundings_.clock() - start, written);
}

/// Returns what the work wrote.
Bytes Bench::measure(const Cost& cost, TrialRecord& record,
                     const std::function<std::vector<Measurement>()>& work) {
    stop_if_asked();
    announce_();
    const ColdStart& cold = *experiment_.cold_start;
    const Spent before = budget.spent();
    const int continued = times_continued();
    record.measurements = work();
    Bytes read = cost.read;
    for (Measurement& measurement : record.measurements) {
        const bool paused = times_continued() != continued;
        if (paused) measurement.readings.set(reading::paused, true);
        if (cost.cold != Cold::nothing && cold.cache().state != DiskCache::State::unchecked &&
            !came_from_disk_cache(measurement))
            measurement.readings.set(reading::disk_cache, std::string(name_of(cold.cache().state)));
        const Traffic& traffic = measurement.traffic;
        if (!traffic.phase || paused) continue;
        if (traffic.phase == Phase::read) read = traffic.bytes;
        speeds.push_back({.trial = record.trial,
                          .phase = *traffic.phase,
                          .after = before.time,
                          .after_bytes = traffic.phase == Phase::write ? before.written
                                                                       : before.read + cold.ballast_read(),
                          .time = measurement.time,
                          .bytes = traffic.bytes});
    }
    const Bytes written = cost.written + unplanned_writing_of(record.measurements);
    budget.count(written, read);
    return written;
}

void Bench::inspect(std::size_t setup, std::int64_t round) {
    const Setup& planned = plan_.setups[setup];
    for (BuiltSet& set : stock.of(setup)) {
        if (std::exchange(set.is_inspected, true)) continue;
        Inspection inspection{.trials = planned.actions, .round = round, .readings = set.fixture->inspect()};
        if (planned.timed_build) inspection.trials.push_back(*planned.timed_build);
        surroundings_.store_inspection(inspection);
    }
}

}  // namespace fsshare
