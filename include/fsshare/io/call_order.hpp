#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "fsshare/base/quantity.hpp"
#include "fsshare/base/random.hpp"

namespace fsshare {

enum class Sharing : std::uint8_t { separate, interleaved, parallel };
enum class Access : std::uint8_t { sequential, shuffled, random };

/// Everything but the seed that decides which calls a phase issues, and in which order.
struct Pattern {
    std::uint32_t files = 1;
    Bytes file_size;
    Bytes block;
    Bytes call;
    Sharing sharing = Sharing::separate;
    Access access = Access::sequential;
    bool flush_each_block = false;

    friend bool operator==(const Pattern&, const Pattern&) = default;
};

/// The plainest pattern that issues the same calls, so that equal work compares equal.
[[nodiscard]] Pattern simplest_form(Pattern pattern);

struct Call {
    std::uint32_t file = 0;
    Bytes offset;
    Bytes size;
    /// The file is flushed after this call.
    bool flush = false;

    friend bool operator==(const Call&, const Call&) = default;
};

/// Generates a pattern's calls in constant memory.
class CallOrder {
public:
    /// With `only`, that file's calls alone: a thread's share of a parallel pattern.
    CallOrder(const Pattern& pattern, Seed seed, std::optional<std::uint32_t> only = {});

    /// False after the last call.
    bool next(Call& call) {
        if (offset_ == block_end_ && !start_turn()) return false;
        const Bytes size = std::min(pattern_.call, block_end_ - offset_);
        call = {.file = file_, .offset = offset_, .size = size, .flush = false};
        offset_ += size;
        call.flush = pattern_.flush_each_block && offset_ == block_end_;
        return true;
    }

    /// The block that a file gets in a turn. It does not depend on the sharing, so both arms get the same.
    [[nodiscard]] std::uint64_t block_at(std::uint32_t file, std::uint64_t turn) const {
        if (pattern_.access == Access::sequential) return turn;
        return pattern_.access == Access::random ? (seed_ / file / turn).below(blocks_)
                                                 : permuted(turn, blocks_, seed_ / file);
    }

    [[nodiscard]] std::uint64_t blocks_per_file() const { return blocks_; }

private:
    bool start_turn();

    Pattern pattern_;
    Seed seed_;
    std::uint64_t blocks_;
    std::uint32_t first_file_;
    std::uint32_t end_file_;
    std::uint32_t next_file_;
    std::uint64_t next_turn_ = 0;
    std::uint32_t file_ = 0;
    Bytes offset_;
    Bytes block_end_;
};

/// What a cold read must fetch: random access repeats some blocks and misses others.
[[nodiscard]] Bytes distinct_bytes(const Pattern& pattern, Seed seed);

}  // namespace fsshare
