#pragma once

#include <memory>
#include <span>
#include <string>

#include "fsshare/experiments/files/target.hpp"
#include "fsshare/io/transfer.hpp"

namespace fsshare::files {

/// The files that a set works on, and whatever its timing has to keep in step with.
class TestFiles {
public:
    TestFiles() = default;
    TestFiles(const TestFiles&) = delete;
    TestFiles& operator=(const TestFiles&) = delete;
    virtual ~TestFiles() = default;

    /// At first they are empty, and open for writing.
    [[nodiscard]] virtual std::span<const File> files() const = 0;
    [[nodiscard]] virtual FileSlice slice() const { return {}; }
    /// Other processes have their bytes in the same files.
    [[nodiscard]] virtual bool is_shared() const { return false; }
    /// A new descriptor knows nothing of earlier reads, so each trial starts with the same readahead.
    virtual void reopen_for_reading(int flags) = 0;
    /// Lets the files outlive the run, and returns their folder.
    virtual std::string keep() = 0;

    /// Called just before the clock starts, and just after it has stopped.
    virtual void before_timing() {}
    virtual void after_timing() {}
};

/// Files of this process alone, which vanish with it.
[[nodiscard]] std::unique_ptr<TestFiles> own_files(const Target& target, const WritePhase& phase);

}  // namespace fsshare::files
