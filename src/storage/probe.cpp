#include "fsshare/storage/probe.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/rotation.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "probe_budget.hpp"
#include "spot_check.hpp"

namespace fsshare {
namespace {

using State = DiskCache::State;

/// Half a turn of the fastest platters takes 2 ms, and a read of flash or memory far less than 1.
constexpr Seconds quickest_seek{0.002};
constexpr Seconds impossibly_quick{0.001};
/// Noise can feign one miss.
constexpr int checks_of_a_finding = 3;

/// In the place's directory or, if that cannot be, in another on its file system.
std::shared_ptr<Ballast> new_ballast(const Place& place, bool among_users_files) {
    const File& directory = place.directory();
    if (!among_users_files) return std::make_shared<Ballast>(directory, choose_naming(directory));
    const std::string own = directory.descriptor_path();
    for (const Naming naming : {Naming::unnamed, Naming::named}) {
        for (const std::string& path : {own + "/..", std::string("."), std::string("/var/tmp"), own}) {
            try {
                File home = File::open(path, O_RDONLY | O_DIRECTORY);
                home.call_it(real_path(path).value_or(path));
                if (home.status().st_dev != directory.status().st_dev) continue;
                if (naming == Naming::named) clear_abandoned_folders(home);
                return std::make_shared<Ballast>(home, naming);
            } catch (const SystemError&) {
                continue;
            }
        }
    }
    return nullptr;
}

class Prober {
public:
    Prober(const Place& place, const ProbeTerms& terms, std::shared_ptr<Ballast> ballast,
           const std::function<void(const std::string&)>& on_step)
        : place_(place),
          terms_(terms),
          on_step_(on_step),
          cost_(cost_of_probe(place, terms)),
          budget_(place, terms),
          ballast_(std::move(ballast)),
          spots_(*ballast_) {}

    Probe run() {
        if (terms_.cache == Bytes{0}) {
            grow_to(std::min(gauge_size, cost_.written), cost_.time / 2);
            found_.seek = check_oldest().first;
        } else if (terms_.cache) {
            cache_.bytes = terms_.cache;
            if (afford(*terms_.cache * 2)) cache_.state = State::outrun;
            found_.seek = check_oldest().first;
        } else if (search()) {
            narrow_down();
            get_past();
        }
        if (found_.read_speed == 0 && cache_.state != State::not_outrun && ballast_->size() > Bytes{0}) {
            read_on(
                std::min({ballast_->size() / 2, gauge_size, Bytes{static_cast<std::uint64_t>(speed_ / 8)}}));
        }
        found_.read += spots_.read();
        *found_.cold_start =
            ColdStart(cache_, cache_.state == State::outrun ? ballast_ : nullptr, found_.read_speed);
        return found_;
    }

private:
    /// Grows the ballast until its oldest part has left a cache. False if none shows.
    bool search() {
        const bool rotates = surely_rotates(place_.host().device.value_or(Device()));
        // The last checks must fit too.
        const Seconds deadline = cost_.time * 0.8;
        for (Bytes size = gauge_size;; size = size * 2) {
            const bool may_go_on = grow_to(std::min(size, cost_.written), deadline) && size < cost_.written;
            const SpotCheck::Times times = check_oldest();
            if (is_surely_a_miss(times)) return true;
            cache_.state = State::none_found;
            // A slow network can hide a server's cache behind times like these.
            cache_.reads_seek =
                times.again >= quickest_seek + Seconds(SpotCheck::spot_size.real() / speed_) &&
                fetcher_on(place_.host()) == Fetcher::kernel;
            if (cache_.reads_seek) return false;
            if (!may_go_on) return rotates && times.first < impossibly_quick && search_on();
        }
    }

    /// Platters cannot answer so fast, so there is a cache, larger than the search has looked for.
    bool search_on() {
        while (afford(ballast_->size() * 2)) {
            if (is_surely_a_miss(check_oldest())) return true;
        }
        return false;
    }

    [[nodiscard]] Bytes oldest_part() const {
        return std::max(ballast_->size() / 8, std::min(ballast_->size() / 2, 8_MiB));
    }

    SpotCheck::Times check_oldest() {
        if (!terms_.cache) cache_.searched = ballast_->size() - oldest_part();
        const SpotCheck::Times times = spots_.time(spots_.new_spots({}, oldest_part()));
        found_.seek = times.first;
        return times;
    }

    bool is_surely_a_miss(SpotCheck::Times times) {
        for (int check = 1; check < checks_of_a_finding && times.show_a_miss(); ++check)
            times = check_oldest();
        return times.show_a_miss();
    }

    /// The further back a part was written, the surer it has left the cache, so halving finds the edge.
    void narrow_down() {
        const Bytes size = ballast_->size();
        constexpr std::uint64_t parts = 16;
        std::uint64_t cached = parts / 4;
        std::uint64_t gone = parts - 1;
        while (size > gauge_size && gone - cached > 1) {
            const std::uint64_t back = (cached + gone) / 2;
            const Bytes end = size - size / parts * back;
            const auto is_gone = [&] {
                return spots_.time(spots_.new_spots(end - size / parts, end)).show_a_miss();
            };
            const bool seems_gone = is_gone();
            (seems_gone && is_gone() ? gone : cached) = back;
        }
        cache_.searched = size;
        cache_.bytes = round_up(size / parts * (gone + 1), 1_MiB);
    }

    /// A cache may keep what was read for longer than what was written, so the push is tried before it is
    /// trusted.
    void get_past() {
        for (Bytes size = cache_.bytes.value_or(gauge_size); afford(size * 2); size = size * 2) {
            cache_.bytes = size;
            on_step_("trying to get past the disk's cache");
            const Bytes end = ballast_->size();
            const std::array tries{spots_.new_spots(end - size / 2, end),
                                   spots_.new_spots(end - size / 2, end)};
            for (const SpotCheck::Spots& spots : tries) static_cast<void>(spots_.time(spots));
            ballast_->rewind();
            read_on(size);
            if (std::ranges::any_of(tries,
                                    [this](const auto& spots) { return spots_.time(spots).show_a_miss(); })) {
                cache_.state = State::outrun;
                return;
            }
            cache_.bytes.reset();
            cache_.searched = size;
        }
    }

    /// Grows the ballast beyond what a search may take, or says what that would need.
    bool afford(Bytes size) {
        const auto obstacle = [&]() -> std::optional<std::string> {
            if (is_full_) {
                return fmt::format(
                    "Getting past it takes {} of space, but a quota or a full disk allowed only {}.",
                    rounded_size(size + terms_.space_needed), rounded_size(ballast_->size()));
            }
            const double left = (size - std::min(size, ballast_->size())).real();
            return budget_.obstacle_to(size, watch_.elapsed() + Seconds(speed_ > 0 ? left / speed_ : 0),
                                       speed_);
        };
        while (!(cache_.obstacle = obstacle()) && ballast_->size() < size)
            grow_to(std::min(size, ballast_->size() + gauge_size), Seconds::max());
        if (cache_.obstacle) cache_.state = State::not_outrun;
        return !cache_.obstacle;
    }

    /// False if time or space ran out first.
    bool grow_to(Bytes size, Seconds deadline) {
        while (ballast_->size() < size) {
            // The first writes are small, as nothing is known about the speed yet.
            const Bytes part =
                std::min({size - ballast_->size(), std::max(ballast_->size() * 3, 2_MiB), gauge_size});
            if (speed_ > 0 && watch_.elapsed() + Seconds(part.real() / speed_) > deadline) return false;
            on_step_(fmt::format("{} the disk's cache: {}", cache_.bytes ? "filling" : "looking for",
                                 rounded_size(ballast_->size())));
            const Seconds after = watch_.elapsed();
            const std::optional<Seconds> grown = ballast_->grow(part);
            is_full_ = !grown;
            if (is_full_) return false;
            const Seconds took = *grown;
            found_.writes.push_back({.after = after, .time = took, .bytes = part});
            // One stall must not end the run's hopes.
            speed_ = std::max(part.real() / took.count(), speed_ * 0.75);
        }
        return true;
    }

    void read_on(Bytes amount) {
        const Stopwatch reading;
        ballast_->read_on(round_up(amount, 1_MiB));
        found_.read += round_up(amount, 1_MiB);
        found_.read_speed = round_up(amount, 1_MiB).real() / reading.elapsed().count();
    }

    const Place& place_;
    const ProbeTerms& terms_;
    const std::function<void(const std::string&)>& on_step_;
    ProbeCost cost_;
    ProbeBudget budget_;
    std::shared_ptr<Ballast> ballast_;
    SpotCheck spots_;
    Stopwatch watch_;
    DiskCache cache_;
    /// Of writing, in bytes a second.
    double speed_ = 0;
    /// Sooner than the free space had promised, as under a quota.
    bool is_full_ = false;
    Probe found_;
};

Probe without_looking(DiskCache cache) {
    return {.cold_start = std::make_shared<ColdStart>(std::move(cache))};
}

}  // namespace

std::optional<Seconds> write_gauge(const File& directory) {
    if (room_in(directory).bytes.value_or(Bytes::max()) < gauge_size * 4) return std::nullopt;
    directory.sync_file_system();
    const std::optional<Seconds> took = Ballast(directory, choose_naming(directory)).grow(gauge_size);
    directory.sync_file_system();
    return took;
}

Probe probe(const Place& place, const ProbeTerms& terms,
            const std::function<void(const std::string&)>& on_step) {
    if (!terms.cache && cost_of_probe(place, terms).written < 2_MiB) {
        return without_looking({.obstacle = "There is too little room to look for a cache in the disk. Free "
                                            "some space, or raise write_limit."});
    }
    std::shared_ptr<Ballast> ballast = new_ballast(place, terms.among_users_files);
    if (!ballast) {
        return without_looking(
            {.state = terms.cache ? State::not_outrun : State::unchecked,
             .bytes = terms.cache,
             .obstacle =
                 fmt::format("Getting past a cache in the disk takes a scratch file, and none can be made in "
                             "{}. With --dir, name a directory on that file system that you may write.",
                             place.directory().name())});
    }
    Probe found = Prober(place, terms, std::move(ballast), on_step).run();
    // Commits the removal of ballast that is not needed, so that no trial pays for it.
    place.directory().sync_file_system();
    return found;
}

}  // namespace fsshare
