#pragma once

#include "bench.hpp"
#include "standing.hpp"

namespace fsshare {

/// A duel that has one of its arms in the round gets a pair for the price of the other, if `may_join` lets it
/// and that trial can stand within `reach` of its partner.
void add_passengers(Round& round, const Plan& plan, Stock& stock, std::span<const Standing> standings,
                    std::size_t reach, const std::function<bool(std::size_t duel)>& may_join);

}  // namespace fsshare
