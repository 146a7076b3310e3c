#include "fsshare/measure/read_timer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/activity.hpp"
#include "fsshare/measure/measure.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/storage/probe.hpp"
#include "sample_reading.hpp"

namespace fsshare {
namespace {

constexpr std::size_t most_passes = 5;
/// Of the time limit: no further pass is begun after it.
constexpr double share_for_passes = 0.05;
constexpr double least_share_from_storage = 0.9;

}  // namespace

struct ReadTimer::State {
    Sample sample;
    Place place;
    Listener& listener;
    Seconds time_for_passes;
    std::shared_ptr<ColdStart> cold_start = std::make_shared<ColdStart>();
};

ReadTimer::ReadTimer(const Layout& layout, std::span<const std::uint32_t> files, const Scenario& keys,
                     Listener& listener) {
    Sample sample = draw_sample(layout, files, Seed(keys.seed), 1);
    if (sample.files.empty()) throw InputError("no file holds any data");
    require_open_files(sample.files.size(), "timing " + counted(sample.files.size(), "file"), "files");
    const std::string directory(directory_of(sample.files.front()->path));
    state_ = std::make_unique<State>(
        State{.sample = std::move(sample),
              .place = Place(directory),
              .listener = listener,
              .time_for_passes = keys.time_limit.value_or(Seconds::max()) * share_for_passes});
    if (keys.disk_cache == Bytes{0}) return;
    // Half of the free space is not for ballast, as other programs may be at work.
    const ProbeTerms terms{.cache = keys.disk_cache,
                           .time_limit = keys.time_limit,
                           .write_limit = keys.write_limit,
                           .space_needed = room_in(state_->place.directory()).bytes.value_or(Bytes{0}) / 2,
                           .pushes = 2,
                           .among_users_files = true};
    state_->cold_start = probe(state_->place, terms, [&listener](const std::string& step) {
                             listener.show_progress({.step = step});
                         }).cold_start;
}

ReadTimer::~ReadTimer() = default;

ReadTimes ReadTimer::time(const std::string& step) {
    const Host& host = state_->place.host();
    const Mapping buffer(call_size);
    const Stopwatch all;
    ReadTimes times;
    while (times.passes.empty() ||
           (times.passes.size() < most_passes && all.elapsed() < state_->time_for_passes)) {
        state_->listener.show_progress({.step = step});
        // New descriptors, so that no readahead state carries over.
        const OpenSample open = open_files_of(state_->sample);
        state_->cold_start->push_out_all();
        evict_around(open.stretches, open.files, readahead_reach(host));
        static_cast<void>(DeviceMonitor(host.device).wait_until_quiet(Seconds(0.05), Seconds(0.5)));
        const std::optional<Bytes> fetched = bytes_from_storage();
        const Stopwatch watch;
        const Seconds untimed = read_stretches(open.stretches, open.files, buffer.bytes());
        times.passes.push_back(watch.elapsed() - untimed);

        times.paths.clear();
        for (const File& file : open.files) times.paths.push_back(file.name());
        times.bytes = {};
        Bytes plain;
        for (const Stretch& stretch : open.stretches) {
            times.bytes += stretch.size;
            if (stretch.is_plain) plain += stretch.size;
        }
        if (fetched && (bytes_from_storage().value_or(*fetched) - *fetched).real() <
                           plain.real() * least_share_from_storage)
            times.were_cold = false;
    }
    std::ranges::sort(times.passes);
    return times;
}

bool ReadTimer::reads_a_sample() const {
    return !state_->sample.is_whole;
}

const DiskCache& ReadTimer::disk_cache() const {
    return state_->cold_start->cache();
}

}  // namespace fsshare
