#include "fsshare/experiments/files/test_files.hpp"

namespace fsshare::files {
namespace {

class OwnFiles final : public TestFiles {
public:
    OwnFiles(const Target& target, const WritePhase& phase)
        : scratch_(target.directory, target.naming, phase.pattern.files, phase.creation) {}

    [[nodiscard]] std::span<const File> files() const override { return scratch_.files(); }
    void reopen_for_reading(int flags) override { scratch_.reopen_for_reading(flags); }
    std::string keep() override { return scratch_.keep(); }

private:
    ScratchFiles scratch_;
};

}  // namespace

std::unique_ptr<TestFiles> own_files(const Target& target, const WritePhase& phase) {
    return std::make_unique<OwnFiles>(target, phase);
}

}  // namespace fsshare::files
