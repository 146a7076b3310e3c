#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fsshare/host/disk_cache.hpp"

namespace fsshare {

class Ballast;

/// Keeps cold reads out of the disk's own cache. Data counts as gone from it once twice the cache's size of
/// other data has passed. It knows what was touched when, and reads ballast only for what is still lacking.
class ColdStart {
public:
    /// Any number that its user gives to some data.
    using Data = std::uint64_t;

    /// Without `ballast`, it has nothing to do. `speed` is that of reading it, in bytes a second.
    explicit ColdStart(DiskCache cache = {}, std::shared_ptr<Ballast> ballast = {}, double speed = 0);

    [[nodiscard]] const DiskCache& cache() const { return cache_; }
    [[nodiscard]] const Ballast* ballast() const { return ballast_.get(); }
    [[nodiscard]] double speed() const { return speed_; }
    /// How much other data must pass; 0 if there is no cache to get past.
    [[nodiscard]] Bytes distance() const;
    /// The most that a push takes.
    [[nodiscard]] Seconds longest_push() const;
    [[nodiscard]] Bytes ballast_read() const { return ballast_read_; }

    /// The data has just been written or read.
    void touch(Data data, Bytes size);
    /// Its space was freed. Other data may be written there, and is then no more than it replaces.
    void forget(Data data);
    /// How much must still pass before the data is out of the cache.
    [[nodiscard]] Bytes lacking_for(Data data) const;
    void push_out(Data data);
    /// For data that it does not know.
    void push_out_all();

private:
    struct Touch {
        Data data;
        Bytes size;
        Bytes ballast_before;
    };

    void push(Bytes amount);
    void drop_what_is_out();

    DiskCache cache_;
    std::shared_ptr<Ballast> ballast_;
    double speed_;
    Bytes ballast_read_;
    /// What may still be in the cache, the oldest first.
    std::vector<Touch> touches_;
};

}  // namespace fsshare
