#pragma once

#include <functional>
#include <vector>

namespace fsshare {

/// Work that calls its argument to let each of the others have a turn.
using TurnTaker = std::function<void(const std::function<void()>& pass_turn)>;

/// Runs them all, but only one at any moment, beginning with the first. Each has a thread to keep its place
/// in. When all have ended, it throws what the first of them threw.
void take_turns(const std::vector<TurnTaker>& takers);

}  // namespace fsshare
