#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fsshare/driver/listener.hpp"
#include "fsshare/layout/layout.hpp"

namespace fsshare {

struct ReadTimes {
    /// Sorted, and at least one.
    std::vector<Seconds> passes;
    /// The files that it read, and their bytes.
    std::vector<std::string> paths;
    Bytes bytes;
    /// The kernel fetched nearly all of that from the storage.
    bool were_cold = true;

    [[nodiscard]] Seconds median() const {
        return (passes[(passes.size() - 1) / 2] + passes[passes.size() / 2]) / 2;
    }
};

/// Times cold reads of the same sample of files whenever it is asked, past the disk's own cache. In between
/// it has none of them open.
class ReadTimer {
public:
    /// Searches for that cache within the limits of `keys`. The files must be on one volume, and in the order
    /// of their names. Throws.
    ReadTimer(const Layout& layout, std::span<const std::uint32_t> files, const Scenario& keys,
              Listener& listener);
    ReadTimer(const ReadTimer&) = delete;
    ReadTimer& operator=(const ReadTimer&) = delete;
    ~ReadTimer();

    /// Throws.
    [[nodiscard]] ReadTimes time(const std::string& step);

    [[nodiscard]] bool reads_a_sample() const;
    [[nodiscard]] const DiskCache& disk_cache() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fsshare
