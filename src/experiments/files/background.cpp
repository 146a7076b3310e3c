#include "background.hpp"

#include "fsshare/os/page_cache.hpp"

namespace fsshare::files {

Background::Background(const Target& target, const CompanyPlan& plan, Seed seed)
    : written_(target.directory, target.naming, plan.writers.pattern.files, plan.writers.creation),
      read_(target.directory, target.naming, plan.readers.pattern.files, {}) {
    if (const Pattern& reading = plan.readers.pattern; reading.files > 0) {
        const TestData data(seed / 0);
        const Pattern whole{.files = reading.files,
                            .file_size = reading.file_size,
                            .block = reading.file_size,
                            .call = 1_MiB};
        Transfer({.files = read_.files(), .direction = Direction::write, .pattern = whole, .data = &data})
            .run();
        for (const File& file : read_.files()) file.sync();
        read_.reopen_for_reading(plan.readers.open_flags);
        for (const File& file : read_.files()) static_cast<void>(evict(file));
    }
    const auto job_of = [](const ScratchFiles& scratch, Pattern pattern) {
        pattern.files = 1;
        return CompanyJob{.files = scratch.files(), .pattern = pattern};
    };
    if (plan.threads() > 0) {
        company_.emplace(job_of(written_, plan.writers.pattern), job_of(read_, plan.readers.pattern),
                         plan.rate, seed / 1);
    }
}

}  // namespace fsshare::files
