#pragma once

#include <optional>
#include <vector>

#include "fsshare/base/quantity.hpp"

namespace fsshare::cluster {

/// Finds a rank that makes no progress. Rank 0 watches all, itself too, and rank 1 watches rank 0. It counts
/// its own ticks and not the clock, so a job that is suspended as a whole goes on afterwards.
class Watchdog {
public:
    static constexpr Seconds tick{0.2};

    Watchdog(std::size_t rank, std::size_t ranks)
        : rank_(rank), ranks_(ranks), silence_(rank == 0 ? ranks : std::size_t{rank == 1}) {}

    void hear_from(std::size_t rank) { silence_.at(rank) = {}; }
    /// Once a tick. Returns the rank to tell that this one is alive, if that is due.
    [[nodiscard]] std::optional<std::size_t> note_tick(bool has_progressed);
    [[nodiscard]] std::optional<std::size_t> silent_rank() const;

    /// Nothing for no limit.
    std::optional<Seconds> timeout = Seconds(600);

private:
    std::size_t rank_;
    std::size_t ranks_;
    /// By rank, of those that it watches.
    std::vector<Seconds> silence_;
    Seconds since_telling_{};
};

}  // namespace fsshare::cluster
