#include "fsshare/experiments/common/background.hpp"

#include "fsshare/base/text.hpp"

namespace fsshare {

std::string background_threads_of(const Workload& workload) {
    std::vector<std::string> threads;
    for (const auto& [key, noun] :
         {std::pair{"background_writers", "writer"}, {"background_readers", "reader"}}) {
        if (const std::int64_t count = workload.known<std::int64_t>(key).value_or(0); count > 0)
            threads.push_back(counted(static_cast<std::uint64_t>(count), noun));
    }
    return threads.empty() ? "" : listed(threads, "and");
}

}  // namespace fsshare
