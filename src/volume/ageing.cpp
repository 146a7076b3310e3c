#include "fsshare/volume/ageing.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "fsshare/base/error.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/volume/free_space.hpp"

namespace fsshare {
namespace {

// docs/new-file-systems.md explains these.
constexpr Bytes median_size = 256_KiB;
constexpr double spread_of_sizes = 1;
constexpr double fullest = 0.97;
constexpr double least_freed = 0.1;
constexpr double deepest = 0.25;
constexpr double last_cycles = 3;
constexpr std::uint64_t folder_count = 32;

/// The other files of a volume.
class Population {
public:
    Population(const File& root, Seed seed) : root_(root), seed_(seed), room_(room_in(root)) {
        for (std::uint64_t index = 0; index < folder_count; ++index) {
            const std::string name = "others-" + std::to_string(index);
            if (::mkdirat(root.descriptor(), name.c_str(), 0700) != 0)
                throw SystemError(errno, "cannot create a folder in " + root.name());
            folders_.push_back(root.open_entry(name, O_RDONLY | O_DIRECTORY));
        }
    }

    [[nodiscard]] Bytes freed() const { return freed_; }

    /// Stops early if the volume runs out of space or inodes. `on_file` is told of each.
    void grow_to(double share, const std::function<void(Bytes)>& on_file) {
        for (double missing = bytes_below(share); missing >= room_.block.real();) {
            const Bytes size =
                std::min(draw_size(), round_up({static_cast<std::uint64_t>(missing)}, room_.block));
            if (!add(size)) return;
            missing -= size.real();
            on_file(size);
        }
    }

    /// Removes files at random, and waits until their space can be used again.
    void shrink_to(double share) {
        const Bytes before = freed_;
        for (const double excess = -bytes_below(share);
             !files_.empty() && (freed_ - before).real() < excess;) {
            std::swap(files_[next_seed().below(files_.size())], files_.back());
            remove(files_.back().number);
            freed_ += files_.back().size;
            files_.pop_back();
        }
        root_.sync_file_system();
    }

private:
    struct Member {
        std::uint64_t number;
        Bytes size;
    };

    Seed next_seed() { return seed_ / draws_++; }

    [[nodiscard]] double bytes_below(double share) const {
        const Fullness fullness = fullness_of(root_);
        return share * fullness.capacity().real() - fullness.used.real();
    }

    /// Log-normal, by the Box–Muller transform.
    Bytes draw_size() {
        const auto uniform = [this] {
            return std::ldexp(static_cast<double>((next_seed().bits() >> 11U) + 1), -53);
        };
        const double radius = std::sqrt(-2 * std::log(uniform()));
        const double size = median_size.real() *
                            std::exp(spread_of_sizes * radius * std::cos(2 * std::numbers::pi * uniform()));
        // One file must not decide what a whole small volume looks like.
        const double largest = room_.bytes.value_or(median_size).real() / 100;
        return round_up({static_cast<std::uint64_t>(std::clamp(size, 1.0, std::max(1.0, largest)))},
                        room_.block);
    }

    [[nodiscard]] const File& folder_of(std::uint64_t number) const {
        return folders_[(seed_ / number / 0).below(folder_count)];
    }

    bool add(Bytes size) {
        stop_if_asked();
        const std::uint64_t number = draws_++;
        try {
            folder_of(number)
                .open_entry(std::to_string(number), O_WRONLY | O_CREAT | O_EXCL, 0600)
                .allocate(Bytes{0}, size);
        } catch (const SystemError& error) {
            if (error.number() != ENOSPC) throw;
            remove(number);
            return false;
        }
        files_.push_back({.number = number, .size = size});
        return true;
    }

    void remove(std::uint64_t number) const {
        stop_if_asked();
        const int folder = folder_of(number).descriptor();
        const std::string name = std::to_string(number);
        // XFS frees the blocks of a removed file later, but those of a truncated one at once.
        const File emptied(::openat(folder, name.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), {});
        if (emptied.descriptor() >= 0 && ::unlinkat(folder, name.c_str(), 0) != 0)
            throw SystemError(errno, "cannot remove a file in " + root_.name());
    }

    const File& root_;
    Seed seed_;
    Room room_;
    std::vector<File> folders_;
    std::vector<Member> files_;
    std::uint64_t draws_ = 0;
    Bytes freed_;
};

void populate(const File& root, const VolumePlan& plan, Seed seed,
              const std::function<void(double)>& on_progress) {
    Population files(root, seed);
    const Bytes turnover = plan.size * static_cast<std::uint64_t>(plan.age);
    const double whole = turnover.real() + plan.size.real() * plan.fill;
    double done = 0;
    const auto on_file = [&](Bytes size) {
        const auto percent = [&] { return std::floor(100 * done / whole); };
        const double before = percent();
        done += size.real();
        if (percent() > before) on_progress(std::min(1.0, done / whole));
    };
    while (files.freed() < turnover) {
        const Bytes before = files.freed();
        files.grow_to(fullest, on_file);
        // Each cycle ends in a commit, which takes btrfs a second on a hard disk. So all but the last few
        // free a lot.
        const double full = fullness_of(root).share();
        const double swing = std::max(full - plan.fill, least_freed);
        const double to_free = (turnover - before).real() / plan.size.real() - last_cycles * swing;
        files.shrink_to(std::max(0.0, full - std::max(swing, std::min(to_free, full - deepest))));
        if (files.freed() == before) throw SystemError(ENOSPC, "cannot age " + root.name());
    }
    // The files' own records take space too, which shows only once they are written.
    for (int pass = 0; pass < 2; ++pass) {
        files.grow_to(plan.fill, on_file);
        root.sync_file_system();
    }
}

}  // namespace

std::uint64_t inodes_for_other_files(const VolumePlan& plan) {
    if (!plan.has_other_files()) return 0;
    const double taken = plan.size.real() * (plan.age > 0 ? fullest : plan.fill);
    return folder_count + static_cast<std::uint64_t>(taken / std::min(median_size, plan.size / 200).real());
}

void age_and_fill(ImageVolume& volume, const VolumePlan& plan, Seed seed,
                  const std::function<void(double)>& on_progress) {
    if (!plan.has_other_files()) return;
    populate(volume.root(), plan, seed, on_progress);
    volume.remount();
}

}  // namespace fsshare
