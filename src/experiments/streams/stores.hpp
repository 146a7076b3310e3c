#pragma once

#include <memory>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"
#include "supply.hpp"

namespace fsshare::streams {

/// Where a fixture's readers find cold data, trial after trial.
class Store {
public:
    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    virtual ~Store() = default;

    /// Cold data for one trial, of at least `wanted` if it has that much. It holds until the next call.
    [[nodiscard]] virtual std::span<const Portion> take(Bytes wanted) = 0;
    /// The trial has read so much of it, from so many of its first portions.
    virtual void note_reading(Bytes bytes, std::size_t portions) = 0;
    [[nodiscard]] virtual bool is_used_up() const { return false; }
    /// What making it wrote.
    [[nodiscard]] virtual Bytes written() const { return {}; }
};

/// How test files are to be made.
struct StoreTerms {
    const Place& place;
    Experiment& experiment;
    /// What a trial is expected to read at most, and the space that all files may take.
    Bytes for_a_trial;
    Bytes room;
    Seed seed;
};

[[nodiscard]] std::unique_ptr<Store> make_large_files(const StoreTerms& terms);
[[nodiscard]] std::unique_ptr<Store> make_small_files(const StoreTerms& terms);

}  // namespace fsshare::streams
