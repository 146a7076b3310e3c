#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>

#include "climb.hpp"
#include "guide.hpp"

namespace fsshare {
namespace {

/// So many trials that confirm a count must fit a search's share of the limits.
constexpr std::size_t confirmations_in_a_search = 6;

/// 0 if the trial gave no figure. A rate that has collapsed to 0 rules out that count, and no other.
double cost_for_the_climb(const Measurement& trial, const Compared& compared) {
    const bool is_a_rate = !compared.is_time() && compared.better == Better::higher;
    return cost_of(trial, compared)
        .value_or(is_a_rate ? static_cast<double>(std::numeric_limits<float>::max()) : 0);
}

/// Takes one ladder after another, so that each needs its files only once. A round runs the baseline and the
/// counts that are still in question, in an order that is reversed each time.
class CountSearch final : public Guide {
public:
    CountSearch(const Plan& plan, const Scenario& scenario) : plan_(plan), scenario_(scenario) {
        for (Ladder& ladder : ladders_of(scenario)) {
            std::erase_if(ladder.cells, [&](std::size_t cell) {
                return plan.pairings[ladder.table][cell].obstacle.has_value();
            });
            if (!ladder.cells.empty()) ladders_.push_back(std::move(ladder));
        }
        confirmations_ = static_cast<double>(confirmations_in_a_search * ladders_.size()) *
                         static_cast<double>(scenario.executions);
    }

    std::optional<Turn> next(const Allowance& allowance) override {
        for (; !ladders_.empty(); ladders_.pop_front(), climb_.reset()) {
            if (!climb_) begin_ladder(allowance);
            if (warmups_left_ > 0) return Turn{.trial = pairing_at(0).baseline, .round = -warmups_left_--};
            if (queue_.empty() && !is_exhausted_) plan_more(allowance);
            if (queue_.empty() || is_exhausted_) continue;
            place_ = queue_.front();
            queue_.pop_front();
            const TrialId trial = place_ ? pairing_at(*place_).variant : pairing_at(0).baseline;
            const Expense usual = allowance.expense_of(trial);
            const Expense watch = place_ && is_confirming_ ? watch_for(trial, usual) : Expense{};
            // No limit leaves a ladder without a figure.
            if (turns_++ < 2 || allowance.allows(watch.seconds > usual.seconds ? watch : usual))
                return Turn{.trial = trial, .round = round_, .least_time = Seconds(watch.seconds)};
        }
        return std::nullopt;
    }

    void learn(const TrialRecord& record) override {
        if (record.round < 0) return;
        const Table& table = scenario_.tables[ladders_.front().table];
        const auto own = std::ranges::find(record.measurements, table.measure, &Measurement::measure);
        const double cost = own == record.measurements.end() ? 0 : cost_for_the_climb(*own, table.compared);
        if (cost == 0) {
            is_exhausted_ = place_.has_value();
            return;
        }
        is_exhausted_ =
            (place_ && came_from_disk_cache(*own)) || own->readings.known<bool>(reading::is_last) == true;
        if (climb_ && place_ && own->readings.known<bool>(reading::paused) != true)
            climb_->add(*place_, record.round, cost);
    }

    void start_over() override {
        if (climb_) climb_->forget();
        begin_round({});
    }

    [[nodiscard]] std::string step() const override {
        if (ladders_.empty()) return {};
        const Ladder& ladder = ladders_.front();
        return fmt::format("{}{}: {} at once", scenario_.tables[ladder.table].name,
                           with_parameters(ladder.parameters), place_ ? count_at(*place_) : 1);
    }

private:
    [[nodiscard]] const Pairing& pairing_at(std::size_t place) const {
        return plan_.pairings[ladders_.front().table][ladders_.front().cells[place]];
    }
    [[nodiscard]] std::int64_t count_at(std::size_t place) const {
        return count_in(
            scenario_.tables[ladders_.front().table].cells[ladders_.front().cells[place]].parameters);
    }

    /// Writers that have kept up are watched past a commit.
    [[nodiscard]] Expense watch_for(TrialId trial, Expense usual) const {
        const std::optional<Bytes> paced = written_each_second(plan_.trials[trial].workload);
        if (!paced) return {};
        // Only the last trial tells what writers without a rate write.
        const double each_second =
            std::max({1.0, paced->real(), usual.seconds > 0 ? usual.written / usual.seconds : 0});
        const Seconds time = std::min(
            {commit_interval + Seconds(10), scenario_.time_limit.value_or(Seconds::max()) / confirmations_,
             Seconds(scenario_.write_limit.value_or(Bytes::max()).real() / confirmations_ / each_second)});
        return {.seconds = time.count(), .written = time.count() * each_second};
    }

    void begin_ladder(const Allowance& allowance) {
        std::vector<std::int64_t> counts;
        while (counts.size() < ladders_.front().cells.size()) counts.push_back(count_at(counts.size()));
        climb_.emplace(std::move(counts), scenario_,
                       is_about_a_rate(scenario_.tables[ladders_.front().table]));
        const Seconds share = (allowance.end - allowance.now) / static_cast<double>(ladders_.size());
        end_of_repeating_ = allowance.now + share * 0.9;
        end_of_exploring_ = allowance.now + share * 1.3;
        warmups_left_ = scenario_.warmup;
        turns_ = 0;
        is_exhausted_ = false;
        place_.reset();
        begin_round({});
    }

    void begin_round(const std::vector<std::size_t>& places) {
        queue_.assign(places.begin(), places.end());
        if (++round_ % 2 == 1) std::ranges::reverse(queue_);
        // First, so that a round that is cut short still has its pairs.
        queue_.emplace_front();
    }

    void plan_more(const Allowance& allowance) {
        if (!climb_) return;
        const Seconds now = allowance.now;
        if (const std::optional<std::size_t> place = climb_->next_to_explore();
            place && (now < end_of_exploring_ || turns_ < 2)) {
            queue_.push_back(place);
            is_confirming_ = false;
        } else if (const std::vector<std::size_t> places = climb_->to_repeat();
                   !places.empty() && now < end_of_repeating_) {
            begin_round(places);
            is_confirming_ = is_about_a_rate(scenario_.tables[ladders_.front().table]);
        }
    }

    const Plan& plan_;
    const Scenario& scenario_;
    double confirmations_ = 0;
    std::deque<Ladder> ladders_;
    // The others are of the first of those.
    std::optional<Climb> climb_;
    /// The rest of the round, and what runs now. Nothing stands for the baseline.
    std::deque<std::optional<std::size_t>> queue_;
    std::optional<std::size_t> place_;
    std::int64_t round_ = -1;
    std::int64_t warmups_left_ = 0;
    std::int64_t turns_ = 0;
    Seconds end_of_repeating_{};
    Seconds end_of_exploring_{};
    bool is_exhausted_ = false;
    bool is_confirming_ = false;
};

}  // namespace

std::unique_ptr<Guide> make_count_search(const Plan& plan, const Scenario& scenario) {
    return std::make_unique<CountSearch>(plan, scenario);
}

}  // namespace fsshare
