#include "budget.hpp"

#include <algorithm>

namespace fsshare {

Budget::Budget(const Plan& plan, const ExecutionTerms& terms, const std::function<Seconds()>& clock)
    : terms_(terms),
      clock_(clock),
      setups_(plan.setups.size()),
      written_(terms.before.written),
      read_(terms.before.read) {
    for (const Setup& setup : plan.setups) expenses_.push_back({.written = setup.cost.written.real()});
    expenses_.resize(setups_ + plan.trials.size());
}

bool Budget::allows(Expense expense, const Spent& now, double grace) const {
    return (!terms_.time_limit || now.time + Seconds(expense.seconds) <= *terms_.time_limit * (1 + grace)) &&
           (!terms_.write_limit || expense.written == 0 ||
            now.written.real() + expense.written <= terms_.write_limit->real() * (1 + grace));
}

double Budget::share_of(Expense expense) const {
    return std::max(Seconds(expense.seconds) / terms_.time_limit.value_or(Seconds::max()),
                    expense.written / terms_.write_limit.value_or(Bytes::max()).real());
}

double Budget::times_as_dear(Expense one, Expense other) const {
    return terms_.time_limit ? share_of(one) / share_of(other) : one.seconds / other.seconds;
}

double Budget::share_since(const Spent& before) const {
    return share_of(
        {.seconds = (clock_() - before.time).count(), .written = (written_ - before.written).real()});
}

void Budget::count(Bytes written, Bytes read) {
    written_ += written;
    read_ += read;
}

Expense Budget::expected(std::size_t work) const {
    Expense expense = expenses_[work];
    if (expense.seconds == 0) expense.seconds = work < setups_ ? last_build_ : last_action_;
    return expense;
}

// A storage that has just become slow is likely to stay so.
void Budget::learn(std::size_t work, Seconds took, Bytes written) {
    Expense& expense = expenses_[work];
    expense = {.seconds = std::max(took.count(), (expense.seconds + took.count()) / 2),
               .written = written.real()};
    (work < setups_ ? last_build_ : last_action_) = took.count();
}

}  // namespace fsshare
