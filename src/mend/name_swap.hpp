#pragma once

#include <span>

#include "attributes.hpp"
#include "batch.hpp"

namespace fsshare::mend {

/// Makes whoever opens the file wait for us. False if somebody else has it open.
[[nodiscard]] bool take_lease(const File& file);
/// False once somebody has tried to open it.
[[nodiscard]] bool holds_lease(const File& file);
void give_up_lease(const File& file);

[[nodiscard]] Setback open_elsewhere();

/// A file and its checked copy, which has no name yet. We hold the leases of both.
struct Twins {
    Part* part;
    File copy;
    Attributes attributes;
};

/// Gives each copy its file's name, unless somebody has touched that file by then; those parts are left.
/// A process of its own does it, so that even SIGKILL leaves no second name behind.
void swap_names(std::span<Twins> all);

}  // namespace fsshare::mend
