#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fsshare/base/quantity.hpp"
#include "fsshare/os/mapping.hpp"

namespace fsshare::cpu_cache {

enum class Placement : std::uint8_t {
    /// Whatever the kernel gives.
    usual,
    huge,
    /// A page's colour is that of its virtual address.
    coloured,
    /// Each page that this process places takes the colour after the last one's.
    bin_hopping,
};

/// The words of the key `pages`, in the order of `Placement`.
[[nodiscard]] const std::vector<std::string>& placement_names();
[[nodiscard]] Placement placement_named(std::string_view name);

/// Why memory cannot be placed so here, if it cannot.
[[nodiscard]] std::optional<std::string> obstacle_to(Placement placement, Bytes size, std::uint64_t colours);

/// The physical frame of each page. Nothing without the privilege to see them.
[[nodiscard]] std::optional<std::vector<std::uint64_t>> frames_of(std::span<const std::byte> pages);

/// Whole pages of zeros, all faulted in.
class Memory {
public:
    /// Throws SystemError.
    explicit Memory(Bytes size, Placement placement = Placement::usual, std::uint64_t colours = 1);

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
    /// By the kernel's own account; it may refuse huge pages, or move a page later.
    [[nodiscard]] bool is_placed_as_asked() const;
    /// From here on it can be run, and no longer written. Throws SystemError.
    void make_executable() const;

    template <typename Item>
    [[nodiscard]] std::span<Item> as(std::size_t count, Bytes offset = {}) const {
        return {reinterpret_cast<Item*>(bytes_.subspan(offset.count, count * sizeof(Item)).data()), count};
    }

private:
    void pick_frames();

    Placement placement_;
    std::uint64_t colours_;
    std::uint64_t first_colour_ = 0;
    Mapping region_;
    std::span<std::byte> bytes_;
};

}  // namespace fsshare::cpu_cache
