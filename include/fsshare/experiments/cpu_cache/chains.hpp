#pragma once

#include <array>

#include "fsshare/base/random.hpp"
#include "fsshare/experiments/cpu_cache/memory.hpp"

// Both chains visit every slot of their memory once, starting with the first. Each step depends on the last.

namespace fsshare::cpu_cache {

struct ChainShape {
    std::uint64_t slots;
    Bytes stride;
    bool random;
};

class PointerChain {
public:
    PointerChain(const Memory& memory, const ChainShape& shape, Seed seed);

    /// Returns where it ends, which is where it began.
    const void* walk() const;  // NOLINT(modernize-use-nodiscard)

private:
    const void* start_;
    std::uint64_t slots_;
};

enum class Architecture : std::uint8_t { x86_64, arm64 };

/// Nothing where no code can be generated.
[[nodiscard]] std::optional<Architecture> own_architecture();

/// As far as an arm64 branch reaches.
constexpr Bytes largest_jump_chain = 128_MiB;

/// Writes the machine code: a jump in each slot, and a return in the last.
void write_jumps(std::span<std::byte> code, const ChainShape& shape, Seed seed, Architecture architecture);

class JumpChain {
public:
    /// Leaves the memory executable and read-only. Throws SystemError.
    JumpChain(const Memory& memory, const ChainShape& shape, Seed seed);

    void walk() const;

private:
    void (*entry_)();
};

}  // namespace fsshare::cpu_cache
