#include "fsshare/experiments/volumes/new_file_system.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/stats/summary.hpp"
#include "fsshare/storage/scratch_files.hpp"
#include "fsshare/volume/ageing.hpp"
#include "fsshare/volume/free_space.hpp"

namespace fsshare::volumes {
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

Host host_of(const ImageVolume& volume, const VolumePlan& plan, const Host& below) {
    const std::string& root = volume.root().name();
    return {.directory = root,
            .machine = below.machine,
            .mount = Mount{.point = root,
                           .source = volume.device().name,
                           .type = plan.type,
                           .options = plan.mount_options},
            .device = volume.device()};
}

Seconds time_of_a_commit(const File& directory) {
    const ScratchFiles scratch(directory, choose_naming(directory), 1, {});
    std::vector<double> times(3);
    for (double& time : times) {
        const Stopwatch watch;
        scratch.files().front().write("commit");
        scratch.files().front().sync();
        time = watch.elapsed().count();
    }
    return Seconds(median(times));
}

}  // namespace

class Lodger final : public Fixture {
public:
    Lodger(std::shared_ptr<NewFileSystem> ground, std::unique_ptr<Fixture> fixture)
        : ground_(std::move(ground)), fixture_(std::move(fixture)) {}

    std::vector<Measurement> build(bool timed, Seed seed) override {
        std::vector<Measurement> measurements = with_state(fixture_->build(timed, seed));
        // Its records must not be written while a trial runs on another.
        ground_->place_.sync();
        if (!measurements.empty()) measurements.front().traffic.written_to_prepare += ground_->written_;
        return measurements;
    }
    std::vector<Measurement> act(const Workload& workload, Seed seed) override {
        return with_state(fixture_->act(workload, seed));
    }
    [[nodiscard]] Fields inspect() const override { return fixture_->inspect(); }
    std::string keep() override {
        const std::string kept = fixture_->keep();
        return fmt::format("{}, inside the image {}", kept, ground_->volume_.keep_image());
    }

private:
    [[nodiscard]] std::vector<Measurement> with_state(std::vector<Measurement> measurements) const {
        for (Measurement& measurement : measurements) {
            for (const Field& field : ground_->state_) measurement.readings.set(field.name, field.value);
            // Even work that does nothing but flush took only 2.4 times as long in an image.
            constexpr double largest_excess = 0.6;
            const Seconds excess = ground_->flush_excess_ * reading_of(measurement, reading::image_flushes);
            measurement.readings.set(
                reading::flush_excess,
                excess > Seconds{} ? std::min(largest_excess, excess / measurement.time) : 0.0);
        }
        return measurements;
    }

    std::shared_ptr<NewFileSystem> ground_;
    std::unique_ptr<Fixture> fixture_;
};

NewFileSystem::NewFileSystem(const Place& below, VolumePlan plan)
    : plan_(std::move(plan)),
      at_first_(below.monitor().activity()),
      volume_(below.directory(), plan_),
      place_(volume_.root(), host_of(volume_, plan_, below.host()), below),
      flush_excess_(volume_.flushes_like_the_disk() ? Seconds{} : time_of_a_commit(below.directory())) {}

void NewFileSystem::age_and_fill(Seed seed, const std::function<void(const std::string&)>& on_long_step) {
    fsshare::age_and_fill(volume_, plan_, seed, [&](double share) {
        on_long_step(
            fmt::format("{} {}: {:.0f}%", plan_.age > 0 ? "ageing" : "filling", plan_.type, share * 100));
    });
    // The counter has strangers' writes too, which must not use up the limit.
    if (const std::optional<DeviceActivity> now = place_.below()->monitor().activity(); at_first_ && now)
        written_ = std::min(now->written - at_first_->written, plan_.size / 2);
    state_ = state_of(volume_, plan_);
}

std::unique_ptr<Fixture> fixture_on(std::shared_ptr<NewFileSystem> ground, std::unique_ptr<Fixture> fixture) {
    return std::make_unique<Lodger>(std::move(ground), std::move(fixture));
}

}  // namespace fsshare::volumes
