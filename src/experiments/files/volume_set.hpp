#pragma once

#include <memory>

#include "fsshare/experiments/files/file_set.hpp"
#include "fsshare/volume/image_volume.hpp"

namespace fsshare::files {

/// A new, empty file system as the target of a trial.
struct VolumeTarget {
    /// Its image goes into the directory of `outer`, which lies on `host`.
    VolumeTarget(const Target& outer, const Host& host, const VolumePlan& plan);

    ImageVolume volume;
    Target target;
    /// By mkfs, ageing and filling.
    Bytes written;
};

/// A set of test files on a file system of its own. Every measurement says what state that was in.
class VolumeSet final : public Fixture {
public:
    /// `made` has been aged and filled as `plan` says.
    VolumeSet(std::unique_ptr<VolumeTarget> made, const VolumePlan& plan, const Workload& workload,
              Seed seed);

    std::vector<Measurement> build(bool timed, Seed seed) override;
    std::vector<Measurement> act(const Workload& workload, Seed seed) override;
    [[nodiscard]] Fields inspect() const override { return files_.inspect(); }
    std::string keep() override;

private:
    [[nodiscard]] std::vector<Measurement> with_state(std::vector<Measurement> measurements) const;

    std::unique_ptr<VolumeTarget> made_;
    Fields state_;
    FileSet files_;
};

}  // namespace fsshare::files
