#include "volume_set.hpp"

#include <fmt/format.h>

#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/volume/free_space.hpp"

namespace fsshare::files {
namespace {

Fields state_of(const ImageVolume& volume, const VolumePlan& plan) {
    const ImageState image = volume.image_state();
    Fields state{{.name = reading::volume_type, .value = plan.type},
                 {.name = reading::volume_size, .value = plan.size},
                 {.name = reading::volume_used, .value = fullness_of(volume.root()).share()},
                 {.name = reading::asked_fill, .value = plan.fill},
                 {.name = reading::volume_readahead, .value = value_or_null(volume.device().readahead)},
                 {.name = reading::image_fragments,
                  .value = image.fragments ? static_cast<std::int64_t>(*image.fragments) : Value()},
                 {.name = reading::image_compressed, .value = image.compressed},
                 {.name = reading::image_copy_on_write, .value = image.copy_on_write}};
    if (const std::optional<FreeSpace> free = free_runs_of(volume.root())) {
        state.set(reading::free_bytes, free->bytes);
        state.set(reading::free_runs, static_cast<std::int64_t>(free->runs));
        state.set(reading::largest_free_run, free->largest);
    }
    return state;
}

}  // namespace

VolumeTarget::VolumeTarget(const Target& outer, const Host& host, const VolumePlan& plan)
    : volume(outer.directory, plan),
      target{.directory = volume.root(),
             .monitor = DeviceMonitor(volume.device(), host.device),
             .type = plan.type,
             .prefetch_part = prefetch_part_of(volume.device()),
             .image_home = &outer.directory,
             .naming = choose_naming(volume.root()),
             .may_drop_caches = outer.may_drop_caches,
             .counters = outer.counters,
             .cold_start = outer.cold_start,
             .stirred = outer.stirred} {}

VolumeSet::VolumeSet(std::unique_ptr<VolumeTarget> made, const VolumePlan& plan, const Workload& workload,
                     Seed seed)
    : made_(std::move(made)), state_(state_of(made_->volume, plan)), files_(made_->target, workload, seed) {}

std::vector<Measurement> VolumeSet::build(bool timed, Seed seed) {
    std::vector<Measurement> measurements = with_state(files_.build(timed, seed));
    // Its records must not be written while a trial runs on another.
    made_->target.sync();
    measurements.front().traffic.written_to_prepare += made_->written;
    return measurements;
}

std::vector<Measurement> VolumeSet::act(const Workload& workload, Seed seed) {
    return with_state(files_.act(workload, seed));
}

std::string VolumeSet::keep() {
    const std::string files = files_.keep();
    return fmt::format("{}, inside the image {}", files, made_->volume.keep_image());
}

std::vector<Measurement> VolumeSet::with_state(std::vector<Measurement> measurements) const {
    for (Measurement& measurement : measurements) {
        for (const Field& field : state_) measurement.readings.set(field.name, field.value);
    }
    return measurements;
}

}  // namespace fsshare::files
