#include "fsshare/experiments/cpu_cache/chains.hpp"

#include <cerrno>
#include <cstring>
#include <numeric>

#include "fsshare/base/error.hpp"

namespace fsshare::cpu_cache {
namespace {

/// Calls `link(from, to)` with the offsets of each slot and the next; the last leads back to 0.
template <typename Link>
void link_slots(const ChainShape& shape, Seed seed, const Link& link) {
    std::vector<std::uint32_t> rest(shape.slots - 1);
    std::iota(rest.begin(), rest.end(), 1U);
    if (shape.random) shuffle(rest, seed);
    std::uint64_t from = 0;
    for (const std::uint32_t slot : rest) {
        link(from, slot * shape.stride.count);
        from = slot * shape.stride.count;
    }
    link(from, 0);
}

/// Both architectures are little-endian.
void put_bytes(std::span<std::byte> code, std::uint64_t offset, std::uint64_t value, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
        code[offset + index] = static_cast<std::byte>(value >> (8 * index));
    }
}

}  // namespace

PointerChain::PointerChain(const Memory& memory, const ChainShape& shape, Seed seed)
    : start_(memory.bytes().data()), slots_(shape.slots) {
    const std::span<std::byte> bytes = memory.bytes();
    link_slots(shape, seed, [bytes](std::uint64_t from, std::uint64_t to) {
        *reinterpret_cast<const void**>(&bytes[from]) = &bytes[to];
    });
}

const void* PointerChain::walk() const {
    const void* place = start_;
    for (std::uint64_t left = slots_; left > 0; --left) {
        place = *static_cast<const void* const volatile*>(place);
    }
    return place;
}

std::optional<Architecture> own_architecture() {
#if defined(__x86_64__)
    return Architecture::x86_64;
#elif defined(__aarch64__)
    return Architecture::arm64;
#else
    return std::nullopt;
#endif
}

void write_jumps(std::span<std::byte> code, const ChainShape& shape, Seed seed, Architecture architecture) {
    constexpr std::uint64_t x86_jump = 0xE9;
    constexpr std::uint64_t x86_return = 0xC3;
    constexpr std::size_t x86_jump_size = 5;
    constexpr std::uint64_t arm_branch = 0x14000000;
    constexpr std::uint64_t arm_reach = 0x03FFFFFF;
    constexpr std::uint64_t arm_return = 0xD65F03C0;
    link_slots(shape, seed, [&](std::uint64_t from, std::uint64_t to) {
        if (architecture == Architecture::x86_64) {
            put_bytes(code, from, to == 0 ? x86_return : x86_jump | ((to - from - x86_jump_size) << 8U),
                      x86_jump_size);
        } else {
            put_bytes(code, from, to == 0 ? arm_return : arm_branch | (((to - from) >> 2U) & arm_reach), 4);
        }
    });
}

JumpChain::JumpChain(const Memory& memory, const ChainShape& shape, Seed seed)
    : entry_(reinterpret_cast<void (*)()>(memory.bytes().data())) {
    const std::optional<Architecture> architecture = own_architecture();
    if (!architecture) throw SystemError(ENOSYS, "cannot generate code for this processor");
    write_jumps(memory.bytes(), shape, seed, *architecture);
    memory.make_executable();
}

void JumpChain::walk() const {
    entry_();
}

}  // namespace fsshare::cpu_cache
