#include "background.hpp"

#include "fsshare/os/page_cache.hpp"

namespace fsshare::files {

Background::Background(const Target& target, const CompanyPlan& plan, Seed seed)
    : written_(target.directory, target.naming, plan.writers.pattern.files, plan.writers.creation),
      read_(target.directory, target.naming, plan.readers.pattern.files, {}) {
    Pattern reading = plan.readers.pattern;
    if (reading.files > 0) {
        // Readers begin again at the end of their files, so those must be too large for the disk's cache.
        const Bytes distance = target.cold_start != nullptr ? target.cold_start->distance() : Bytes{0};
        is_cached_ = free_space(target) < distance * 2;
        if (!is_cached_) {
            reading.file_size =
                std::max(reading.file_size, round_up(distance / reading.files, reading.block));
        }
        written_for_readers_ = reading.file_size * reading.files;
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
        if (target.cold_start != nullptr) target.cold_start->push_out_all();
    }
    const auto job_of = [&plan](const ScratchFiles& scratch, Direction direction, Pattern pattern) {
        pattern.files = 1;
        return CompanyJob{
            .files = scratch.files(), .direction = direction, .pattern = pattern, .rate = plan.rate};
    };
    if (plan.threads() > 0) {
        company_.emplace(std::vector{job_of(written_, Direction::write, plan.writers.pattern),
                                     job_of(read_, Direction::read, reading)},
                         seed / 1);
    }
}

void Background::add_to(Fields& readings) const {
    if (is_cached_) mark_as_from_disk_cache(readings);
}

}  // namespace fsshare::files
