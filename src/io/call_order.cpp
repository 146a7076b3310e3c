#include "fsshare/io/call_order.hpp"

#include <vector>

#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

// A file with more blocks than this is counted in several passes, to bound the memory.
constexpr std::uint64_t blocks_per_pass = 8 * (16_MiB).count;

}  // namespace

Pattern simplest_form(Pattern pattern) {
    pattern.block = std::min(pattern.block, pattern.file_size);
    pattern.call = std::min(pattern.call, pattern.block);
    const bool one_block = pattern.block == pattern.file_size;
    if (one_block) pattern.access = Access::sequential;
    if ((one_block && pattern.sharing == Sharing::interleaved) || pattern.files == 1) {
        pattern.sharing = Sharing::separate;
    }

    const bool blocks_leave_no_trace = pattern.sharing != Sharing::interleaved &&
                                       pattern.access == Access::sequential && !pattern.flush_each_block &&
                                       pattern.block % pattern.call == Bytes{0};
    if (blocks_leave_no_trace) pattern.block = pattern.file_size;
    return pattern;
}

CallOrder::CallOrder(const Pattern& pattern, Seed seed, std::optional<std::uint32_t> only)
    : pattern_(pattern),
      seed_(seed),
      blocks_(units_covering(pattern.file_size, pattern.block)),
      first_file_(only.value_or(0)),
      end_file_(only ? *only + 1 : pattern.files),
      next_file_(first_file_) {}

bool CallOrder::start_turn() {
    if (next_file_ == end_file_ || next_turn_ == blocks_) return false;
    file_ = next_file_;
    offset_ = pattern_.block * block_at(file_, next_turn_);
    block_end_ = std::min(offset_ + pattern_.block, pattern_.file_size);

    if (pattern_.sharing == Sharing::interleaved) {
        if (++next_file_ == end_file_) {
            next_file_ = first_file_;
            ++next_turn_;
        }
    } else if (++next_turn_ == blocks_) {
        next_turn_ = 0;
        ++next_file_;
    }
    return true;
}

Bytes distinct_bytes(const Pattern& pattern, Seed seed) {
    if (pattern.access != Access::random) return pattern.file_size * pattern.files;
    const CallOrder order(pattern, seed);
    const std::uint64_t blocks = order.blocks_per_file();
    Bytes distinct;
    std::vector<bool> seen;
    for (std::uint32_t file = 0; file < pattern.files; ++file) {
        for (std::uint64_t first = 0; first < blocks; first += blocks_per_pass) {
            seen.assign(std::min(blocks_per_pass, blocks - first), false);
            for (std::uint64_t turn = 0; turn < blocks; ++turn) {
                stop_if_asked();
                const std::uint64_t block = order.block_at(file, turn);
                if (block < first || block - first >= seen.size() || seen[block - first]) continue;
                seen[block - first] = true;
                distinct += std::min(pattern.block, pattern.file_size - pattern.block * block);
            }
        }
    }
    return distinct;
}

}  // namespace fsshare
