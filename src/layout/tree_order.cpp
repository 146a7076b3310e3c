#include "fsshare/layout/tree_order.hpp"

#include <utility>

#include "fsshare/layout/key_order.hpp"

namespace fsshare {

std::uint32_t TreeOrder::add_slots(Position own, std::uint32_t count) {
    const std::scoped_lock lock(mutex_);
    directories_.push_back({.own = own, .first = slots_, .count = count});
    return std::exchange(slots_, slots_ + count);
}

std::vector<Position> TreeOrder::add_directory(Position own, std::span<const std::uint64_t> inodes) {
    const auto count = static_cast<std::uint32_t>(inodes.size());
    const std::uint32_t first = add_slots(own, count);
    const std::vector<std::uint32_t> ranks = ranks_of(inodes);
    std::vector<Position> slots(count);
    for (std::uint32_t index = 0; index < count; ++index)
        slots[index] = {.listed = first + index, .by_inode = first + ranks[index]};
    return slots;
}

std::vector<std::uint32_t> TreeOrder::numbers_by(std::uint32_t Position::* order) const {
    // Until the walk reaches a slot, it holds one more than the index of its directory, or 0.
    std::vector<std::uint32_t> numbers(slots_);
    for (std::uint32_t index = 0; index < directories_.size(); ++index)
        numbers[directories_[index].own.*order] = index + 1;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> open{{0, roots_}};
    for (std::uint32_t next = 0; !open.empty();) {
        auto& [slot, end] = open.back();
        if (slot == end) {
            open.pop_back();
        } else if (const std::uint32_t inside = std::exchange(numbers[slot++], next++); inside > 0) {
            const Directory& directory = directories_[inside - 1];
            open.emplace_back(directory.first, directory.first + directory.count);
        }
    }
    return numbers;
}

void TreeOrder::number(std::span<FileLayout> files) const {
    for (const auto order : {&Position::listed, &Position::by_inode}) {
        const std::vector<std::uint32_t> numbers = numbers_by(order);
        for (FileLayout& file : files) file.position.*order = numbers[file.position.*order];
    }
}

}  // namespace fsshare
