#include "stock.hpp"

#include <algorithm>

#include "fsshare/os/limits.hpp"

namespace fsshare {

Stock::Stock(const Plan& plan, const Experiment& experiment, std::uint64_t places)
    : plan_(plan),
      cold_start_(*experiment.cold_start),
      room_(experiment.free_space()),
      sets_(plan.setups.size()) {
    constexpr Bytes modest_space = 4_GiB;
    constexpr std::uint64_t modest_files = 1024;
    constexpr std::uint64_t spare_files = 64;
    Cost most;
    for (const Setup& setup : plan.setups) {
        most.make_room_for(setup.cost);
        all_ = {.space = all_.space + setup.cost.space,
                .open_files = all_.open_files + setup.cost.open_files};
    }
    const Bytes largest_set = most.space;
    for (const Trial& trial : plan.trials) most.make_room_for(trial.cost);
    // A third of the free space stays for the disk's other users, and a trial may bring company.
    const Bytes company = most.space - largest_set;
    if (room_) {
        const Bytes share = *room_ / 3 * 2 / places;
        room_ = std::min(share - std::min(share, company),
                         std::max({most.space * 2, modest_space, cold_start_.distance() * 2}));
    }
    const std::uint64_t allowed =
        raise_open_file_limit((most.open_files * 3 + modest_files) * places) / places;
    most_open_files_ = allowed - std::min(allowed, most.open_files + spare_files);
}

Stock::~Stock() {
    for (std::size_t setup = 0; setup < sets_.size(); ++setup) drop_all(setup);
}

std::size_t Stock::count_unused(std::size_t setup, std::size_t duel) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        sets_[setup], [duel](const BuiltSet& set) { return !set.used_by.contains(duel); }));
}

BuiltSet* Stock::next_for(std::size_t setup, std::size_t duel, Sets taken) {
    const auto best = std::ranges::min_element(sets_[setup], {}, [&](const BuiltSet& set) {
        return std::tuple(set.used_by.contains(duel), std::ranges::count(taken, &set), set.last_use);
    });
    return best == sets_[setup].end() || best->used_by.contains(duel) ? nullptr : &*best;
}

bool Stock::fits(Bytes space, std::uint64_t open_files) const {
    return room_ && space <= *room_ && open_files <= most_open_files_;
}

bool Stock::holds_both(std::size_t setup, std::size_t other) const {
    const Cost& one = plan_.setups[setup].cost;
    const Cost& two = plan_.setups[other].cost;
    return setup == other || fits(one.space + two.space, one.open_files + two.open_files);
}

bool Stock::has_room_for(std::size_t setup) const {
    const Cost& cost = plan_.setups[setup].cost;
    return fits(held_.space + cost.space, held_.open_files + cost.open_files);
}

void Stock::shorten_queue(std::size_t setup, std::size_t length, Sets taken) {
    std::list<BuiltSet>& own = sets_[setup];
    while (own.size() >= length && std::ranges::count(taken, &own.front()) == 0) drop(own.front());
}

bool Stock::make_room(std::size_t setup, Sets taken) {
    bool crowded = false;
    while (!has_room_for(setup)) {
        const BuiltSet* const set = least_used(taken);
        if (set == nullptr) break;
        crowded = crowded || set->setup != setup;
        drop(*set);
    }
    return crowded;
}

bool Stock::hold_only_one() {
    if (!room_ || held_.space == Bytes{0}) return false;
    room_.reset();
    for (std::size_t setup = 0; setup < sets_.size(); ++setup) drop_all(setup);
    return true;
}

BuiltSet& Stock::add(std::size_t setup, std::unique_ptr<Fixture> fixture) {
    held_.space += plan_.setups[setup].cost.space;
    held_.open_files += plan_.setups[setup].cost.open_files;
    return sets_[setup].emplace_back(
        BuiltSet{.fixture = std::move(fixture), .setup = setup, .number = ++clock_});
}

void Stock::touch(BuiltSet& set) {
    set.last_use = ++clock_;
    cold_start_.touch(set.number, plan_.setups[set.setup].cost.written);
}

void Stock::drop(const BuiltSet& set) {
    const Cost& cost = plan_.setups[set.setup].cost;
    held_.space = held_.space - cost.space;
    held_.open_files -= cost.open_files;
    cold_start_.forget(set.number);
    sets_[set.setup].remove_if([number = set.number](const BuiltSet& own) { return own.number == number; });
}

BuiltSet* Stock::least_used(Sets spared) {
    BuiltSet* least = nullptr;
    for (std::list<BuiltSet>& own : sets_) {
        for (BuiltSet& set : own) {
            if (std::ranges::count(spared, &set) == 0 && (least == nullptr || set.last_use < least->last_use))
                least = &set;
        }
    }
    return least;
}

}  // namespace fsshare
