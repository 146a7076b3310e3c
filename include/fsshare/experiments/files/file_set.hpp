#pragma once

#include "fsshare/experiments/files/target.hpp"
#include "fsshare/experiments/files/test_files.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/io/test_data.hpp"
#include "fsshare/runner/experiment.hpp"

namespace fsshare::files {

/// One set of test files: written once, then read any number of times.
class FileSet final : public Fixture {
public:
    /// Without `files` it makes its own.
    FileSet(const Target& target, const Workload& workload, Seed seed, std::unique_ptr<TestFiles> files = {});
    FileSet(const FileSet&) = delete;
    FileSet& operator=(const FileSet&) = delete;
    ~FileSet() override { *target_.stirred = true; }

    std::vector<Measurement> build(bool timed, Seed seed) override;
    std::vector<Measurement> act(const Workload& workload, Seed seed) override;
    [[nodiscard]] Fields inspect() const override;
    std::string keep() override;

private:
    /// Both return the readings that say what state they reached.
    [[nodiscard]] Fields prepare_cache(Cache cache);
    [[nodiscard]] Value wait_until_quiet();

    [[nodiscard]] std::optional<Bytes> warm_up();

    // After calls with O_DIRECT: what went through the page cache all the same.
    [[nodiscard]] Bytes buffered_by_write(Bytes moved, Seed seed) const;
    [[nodiscard]] Value buffered_by_read(const std::optional<Bytes>& resident_before) const;

    TestData data_;
    const Target& target_;
    WritePhase phase_;
    /// For a timed build.
    CompanyPlan company_;
    Seed seed_;
    std::unique_ptr<TestFiles> files_;
};

}  // namespace fsshare::files
