#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "fsshare/base/cpu_list.hpp"
#include "fsshare/base/quantity.hpp"

namespace fsshare::cpu_cache {

struct Cache {
    unsigned level = 0;
    bool for_code_only = false;
    Bytes size;
    /// 0 if unknown.
    std::uint64_t ways = 0;
    Bytes line{64};
    CpuList shared_by = {};

    /// Pages of one colour compete for the same sets. At least 1.
    [[nodiscard]] std::uint64_t colours(Bytes page) const;
};

/// Of one CPU, by level. Empty where sysfs does not say.
[[nodiscard]] std::vector<Cache> caches_of(std::uint32_t cpu);
/// Of CPU 0, read once.
[[nodiscard]] const std::vector<Cache>& own_caches();
/// The one that holds data at that level.
[[nodiscard]] std::optional<Cache> data_cache(unsigned level);

/// `L1`, `L1i`, `L2`, `L3`, `LL` for the last level, `line` or `page`, with a factor or a divisor: `4*L2`,
/// `0.75*L2`, `L1/2`. Nothing for any other text; throws InputError for a cache that this machine lacks.
[[nodiscard]] std::optional<Bytes> size_from_caches(std::string_view text);

}  // namespace fsshare::cpu_cache
