#pragma once

#include <list>
#include <set>
#include <span>

#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// A setup as it was built once.
struct BuiltSet {
    std::unique_ptr<Fixture> fixture;
    std::size_t setup = 0;
    /// Rises with each build.
    std::uint64_t number = 0;
    std::uint64_t last_use = 0;
    bool was_acted_on = false;
    bool is_inspected = false;
    /// The duels that want a fresh set for each pair, and have had this one.
    std::set<std::size_t> used_by = {};
};

/// The sets that exist. Behind a disk's cache a setup has several, which wait in a queue to become cold.
class Stock {
public:
    using Sets = std::span<BuiltSet* const>;

    Stock(const Stock&) = delete;
    Stock& operator=(const Stock&) = delete;
    ~Stock();
    /// It takes at most its share of the room that the experiment has, among so many places.
    Stock(const Plan& plan, const Experiment& experiment, std::uint64_t places);

    [[nodiscard]] std::list<BuiltSet>& of(std::size_t setup) { return sets_[setup]; }
    [[nodiscard]] const std::list<BuiltSet>& of(std::size_t setup) const { return sets_[setup]; }
    [[nodiscard]] std::size_t count_unused(std::size_t setup, std::size_t duel) const;
    /// The set that has waited longest and that the duel has not had; one of `taken` only for want of others.
    [[nodiscard]] BuiltSet* next_for(std::size_t setup, std::size_t duel, Sets taken);

    [[nodiscard]] bool waits_for_a_cache() const { return cold_start_.distance() > Bytes{0}; }
    [[nodiscard]] bool holds_all() const { return fits(all_.space, all_.open_files); }
    [[nodiscard]] bool holds_both(std::size_t setup, std::size_t other) const;
    [[nodiscard]] bool has_room_for(std::size_t setup) const;
    // Both spare the sets that are `taken`.
    /// Drops the setup's oldest sets until one more makes `length`.
    void shorten_queue(std::size_t setup, std::size_t length, Sets taken);
    void drop_all(std::size_t setup) { shorten_queue(setup, 1, {}); }
    /// Drops the least used sets until one more of that setup fits. True if another setup's had to go.
    bool make_room(std::size_t setup, Sets taken);
    /// Drops all sets, and holds one at a time from now on. False if it held none that could make way.
    bool hold_only_one();
    BuiltSet& add(std::size_t setup, std::unique_ptr<Fixture> fixture);
    /// Its data has been written or read.
    void touch(BuiltSet& set);

private:
    [[nodiscard]] bool fits(Bytes space, std::uint64_t open_files) const;
    [[nodiscard]] BuiltSet* least_used(Sets spared);
    void drop(const BuiltSet& set);

    const Plan& plan_;
    ColdStart& cold_start_;
    /// Nothing if sets cannot exist side by side.
    std::optional<Bytes> room_;
    std::uint64_t most_open_files_;
    /// By setup, the oldest first.
    std::vector<std::list<BuiltSet>> sets_;
    /// Of those, and of one set of every setup.
    Cost held_;
    Cost all_;
    std::uint64_t clock_ = 0;
};

}  // namespace fsshare
