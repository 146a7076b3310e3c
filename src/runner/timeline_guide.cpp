#include "guide.hpp"

namespace fsshare {
namespace {

/// The first intervals of the settled work are the cell's baseline, and the last its variant.
class TimelineGuide final : public Guide {
public:
    explicit TimelineGuide(const Duel& duel) : duel_(duel) {}

    std::optional<Turn> next(const Allowance& allowance) override {
        const bool has_room =
            allowance.allows(allowance.expense_of(last_done_ > 0 ? duel_.variant : duel_.baseline));
        if (is_over_ || ((last_done_ > 0 || (is_early_ && has_begun_)) && !has_room)) return std::nullopt;
        has_begun_ = true;
        // A short run gives half of its intervals to each end.
        const bool goes_on = first_done_ == 0 || allowance.allows(allowance.expense_of(duel_.baseline) *
                                                                  static_cast<double>(first_done_ + 1));
        if (last_done_ > 0 || !goes_on) return Turn{.trial = duel_.variant, .round = last_done_++};
        return Turn{.trial = duel_.baseline,
                    .round = !is_early_ && first_done_ < intervals_at_each_end ? first_done_++ : -1};
    }

    void learn(const TrialRecord& record) override {
        is_over_ = record.measurements.front().readings.known<bool>(reading::is_last) == true;
        is_early_ = record.measurements.front().readings.known<bool>(reading::is_early) == true;
    }

private:
    static constexpr std::int64_t intervals_at_each_end = 6;

    const Duel& duel_;
    std::int64_t first_done_ = 0;
    std::int64_t last_done_ = 0;
    bool has_begun_ = false;
    bool is_early_ = true;
    bool is_over_ = false;
};

}  // namespace

std::unique_ptr<Guide> make_timeline_guide(const Plan& plan) {
    return std::make_unique<TimelineGuide>(plan.duels.front());
}

}  // namespace fsshare
