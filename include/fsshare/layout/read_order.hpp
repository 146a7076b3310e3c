#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fsshare/layout/measures.hpp"

namespace fsshare {

/// How a program that reads a whole tree, depth first, sorts each directory.
enum class ReadOrder : std::uint8_t { name, directory, inode };
inline constexpr std::array read_orders{ReadOrder::name, ReadOrder::directory, ReadOrder::inode};
[[nodiscard]] const char* name_of(ReadOrder order);

/// The indices of the layout's files. All but the order by name need `knows_the_tree`.
[[nodiscard]] std::vector<std::uint32_t> files_in(ReadOrder order, const Layout& layout);

/// What the jumps from the end of one file to the start of the next cost, by the model.
struct Between {
    std::uint64_t seeks = 0;
    Seconds time{};
};

/// Where each file's data starts and ends on the disk.
class FileEnds {
public:
    explicit FileEnds(const Layout& layout, const DiskModel& model);

    /// Leaves out the files whose fragments are unknown. `each`, if given, gets the cost of reaching each
    /// file.
    [[nodiscard]] Between cost_of(std::span<const std::uint32_t> order,
                                  std::vector<float>* each = nullptr) const;

private:
    struct Ends {
        Bytes start;
        /// 0 for a file without data on the disk.
        Bytes end;
        /// By so much it may end sooner, as it is compressed.
        std::uint32_t slack = 0;
        bool is_counted = false;
    };

    const Layout& layout_;
    const DiskModel& model_;
    std::vector<Ends> ends_;
};

/// Reading all files whole, by name and by the model. Nothing where addresses cannot tell.
[[nodiscard]] std::optional<Seconds> time_by_name(const Layout& layout, const DiskModel& model);

}  // namespace fsshare
