#include "copy_experiment.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/readings.hpp"
#include "fsshare/experiments/files/timed_window.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"

namespace fsshare {
namespace {

/// The copy has the data that readahead reaches too, or only the user's files would pay for it.
CopyOptions copy_options_on(const Host& host) {
    const FileSystemType& type = type_named(host.mount.value_or(Mount()).type);
    return {.reach = readahead_reach(host),
            .sets_length_first = type.family != Family::ext || type.is(FileSystemType::delays_allocation)};
}

/// The scheduler numbers its sets from 1.
constexpr ColdStart::Data the_files = 0;
constexpr ColdStart::Data the_copy = ~the_files;

class FreshCopy final : public Fixture {
public:
    FreshCopy(const OpenSample& sample, const files::Target& target, CopyOptions options,
              ColdStart& cold_start)
        : sample_(sample), target_(target), options_(options), cold_start_(cold_start) {}

    std::vector<Measurement> build(bool /*timed*/, Seed /*seed*/) override {
        copies_ = write_copy(sample_, target_.directory, options_);
        // Their size counts for nothing, as it is not known how much of them the disk's cache has taken in.
        for (const ColdStart::Data data : {the_files, the_copy}) cold_start_.touch(data, {});
        return {};
    }

    std::vector<Measurement> act(const Workload& workload, Seed /*seed*/) override {
        // New descriptors, so that no readahead state carries over.
        std::vector<File> files;
        for (const File& file : workload.get<bool>(reads_the_copy) ? copies_ : sample_.files) {
            files.push_back(File::open(file.descriptor_path(), O_RDONLY | O_NOATIME));
            files.back().call_it(file.name());
        }
        const ColdStart::Data data = workload.get<bool>(reads_the_copy) ? the_copy : the_files;
        cold_start_.push_out(data);
        Fields readings = evict_stretches(files);
        readings.set(files::reading::quiet,
                     value_or_null(target_.monitor.wait_until_quiet(Seconds(0.05), Seconds(2))));

        files::TimedWindow window(target_, Direction::read);
        window.start();
        const Seconds untimed = read_stretches(sample_.stretches, files, buffer_.bytes());
        window.stop();
        Measurement measurement = window.whole(files::measure::read, std::move(readings));
        measurement.time -= untimed;
        measurement.traffic = {.phase = Phase::read,
                               .bytes = measurement.readings.get<Bytes>(files::reading::bytes)};
        cold_start_.touch(data, measurement.traffic.bytes);
        return {std::move(measurement)};
    }

    [[nodiscard]] Fields inspect() const override { return {}; }
    std::string keep() override { return "nothing"; }

private:
    [[nodiscard]] Fields evict_stretches(std::span<const File> files) const {
        evict_around(sample_.stretches, files, options_.reach);
        Bytes all;
        Bytes plain;
        for (const Stretch& stretch : sample_.stretches) {
            all += stretch.size;
            if (stretch.is_plain) plain += stretch.size;
        }
        Fields readings{{.name = files::reading::bytes, .value = all}};
        if (plain > Bytes{0}) {
            readings.set(files::reading::cache, "evict");
            readings.set(files::reading::distinct, plain);
        }
        return readings;
    }

    const OpenSample& sample_;
    const files::Target& target_;
    CopyOptions options_;
    ColdStart& cold_start_;
    std::vector<File> copies_;
    Mapping buffer_{call_size};
};

class CopyExperiment final : public Experiment {
public:
    CopyExperiment(const OpenSample& sample, const Place& place)
        : sample_(sample),
          target_{.directory = place.directory(),
                  .monitor = DeviceMonitor(place.host().device),
                  .type = {},
                  .prefetch_part = {}},
          options_(copy_options_on(place.host())),
          space_(space_for_copy(sample, place)) {
        for (const Stretch& stretch : sample.stretches) {
            read_ += stretch.size;
            written_ += stretch.size + (stretch.is_cut ? options_.reach : Bytes{0});
        }
    }

    [[nodiscard]] Work work_of(const Workload& workload, std::string_view /*measure*/) const override {
        return {.setup = "a fresh copy", .action = to_text(workload)};
    }
    [[nodiscard]] Cost setup_cost(const Workload& /*workload*/) const override {
        return {.written = written_, .space = space_};
    }
    [[nodiscard]] Cost action_cost(const Workload& /*workload*/) const override {
        return {.read = read_, .cold = Cold::other_data, .pushes = 1};
    }
    [[nodiscard]] std::optional<std::string> obstacle(const Workload& /*workload*/,
                                                      std::string_view /*measure*/) const override {
        return std::nullopt;
    }

    void check_room(const Workload& workload) const override {
        const Room room = room_in(target_.directory);
        const Bytes needed = setup_cost(workload).space;
        if (room.bytes && *room.bytes < needed) {
            throw InputError(
                fmt::format("--measure needs {} for a copy, but {} has only {} free; free some space, or "
                            "name fewer files",
                            rounded_size(needed), target_.directory.name(), rounded_size(*room.bytes)));
        }
        if (room.files && *room.files < sample_.files.size()) {
            throw InputError(fmt::format("--measure needs {} inodes for a copy, but {} has only {} free",
                                         sample_.files.size(), target_.directory.name(), *room.files));
        }
        blaming_input(
            [this] { return target_.directory.open_entry(".", unnamed_file, 0600); },
            "--measure needs to make a copy in " + target_.directory.name() + ", in files without names");
    }

    std::vector<Note> begin(const std::vector<const Workload*>& /*setups*/,
                            const std::vector<const Workload*>& /*actions*/) override {
        return {};
    }

    [[nodiscard]] std::unique_ptr<Fixture> new_fixture(const Workload& /*workload*/, Seed /*seed*/) override {
        return std::make_unique<FreshCopy>(sample_, target_, options_, *cold_start);
    }

private:
    const OpenSample& sample_;
    files::Target target_;
    CopyOptions options_;
    Bytes space_;
    Bytes read_;
    Bytes written_;
};

}  // namespace

Bytes space_for_copy(const OpenSample& sample, const Place& place) {
    return space_of_copy(sample, place.directory(), copy_options_on(place.host()));
}

std::unique_ptr<Experiment> make_copy_experiment(const OpenSample& sample, const Place& place) {
    return std::make_unique<CopyExperiment>(sample, place);
}

}  // namespace fsshare
