#include "fsshare/host/disk_cache.hpp"

#include <fmt/format.h>

#include "fsshare/base/units.hpp"

namespace fsshare {

std::string_view name_of(DiskCache::State state) {
    switch (state) {
        case DiskCache::State::none_found: return "none_found";
        case DiskCache::State::outrun: return "outrun";
        case DiskCache::State::not_outrun: return "not_outrun";
        case DiskCache::State::unchecked: break;
    }
    return "unchecked";
}

std::string few_words_on(const DiskCache& cache) {
    switch (cache.state) {
        case DiskCache::State::none_found:
            return cache.reads_seek
                       ? "no cache in the disk"
                       : "no cache in the disk up to " + rounded_size(cache.searched.value_or(Bytes{}));
        case DiskCache::State::outrun:
            return fmt::format("past a {} cache in the disk", rounded_size(cache.bytes.value_or(Bytes{})));
        case DiskCache::State::not_outrun: return "reads came from the disk's own cache";
        case DiskCache::State::unchecked: break;
    }
    return cache.obstacle ? "the disk's own cache is unchecked" : "";
}

std::optional<std::string> finding_about(const DiskCache& cache) {
    if (cache.state != DiskCache::State::not_outrun) return std::nullopt;
    const std::string size = cache.bytes ? "of up to " + rounded_size(*cache.bytes)
                                         : "of over " + rounded_size(cache.searched.value_or(Bytes{}));
    return fmt::format(
        "There is no verdict on reading from this disk, as its own cache {} served the reads. {}", size,
        cache.obstacle.value_or(""));
}

}  // namespace fsshare
