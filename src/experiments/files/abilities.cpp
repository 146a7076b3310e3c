#include "fsshare/experiments/files/abilities.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"

namespace fsshare::files {

ScratchFiles Abilities::scratch_file(int open_flags) const {
    return {target_().directory, choose_naming(target_().directory), 1, {.open_flags = open_flags}};
}

Abilities::Obstacle Abilities::remembered(const std::string& question,
                                          const std::function<Obstacle()>& find_out) {
    if (!answers_.contains(question)) answers_[question] = find_out();
    return answers_[question];
}

Abilities::Obstacle Abilities::try_direct(Direction direction) {
    const bool writes = direction == Direction::write;
    bool opened = false;
    try {
        ScratchFiles scratch = scratch_file(writes ? O_DIRECT : 0);
        const File& file = scratch.files().front();
        const std::optional<Bytes> alignment = direct_alignment(file);
        if (!alignment)
            return target_().type + " takes O_DIRECT here, but would buffer the calls all the same";
        direct_alignment_ = *alignment;
        opened = true;

        // mergerfs opens such a file, and refuses only the data.
        const Mapping memory(round_up(*alignment, page_size()));
        const std::span block(reinterpret_cast<char*>(memory.bytes().data()), memory.bytes().size());
        file.write({block.data(), block.size()});
        if (!writes) {
            scratch.reopen_for_reading(O_DIRECT);
            static_cast<void>(scratch.files().front().read(block));
        }
    } catch (const SystemError& error) {
        if (error.number() == EINVAL || error.number() == EOPNOTSUPP) {
            return fmt::format("{} does not support O_DIRECT for {}", target_().type,
                               writes ? "writing" : "reading");
        }
        // A full or failing disk is no lack of the file system's, and is reported in its place.
        if (!opened) throw;
    }
    return std::nullopt;
}

Abilities::Obstacle Abilities::try_preallocation() {
    try {
        scratch_file().files().front().allocate(Bytes{0}, 4_KiB);
    } catch (const SystemError& error) {
        // Anything else, such as a full disk, is no lack of the file system's, and is reported in its place.
        if (error.number() == EOPNOTSUPP || error.number() == ENOSYS) {
            return target_().type + " cannot preallocate";
        }
    }
    return std::nullopt;
}

Abilities::Obstacle Abilities::try_extent_hint(Bytes hint) {
    const ScratchFiles scratch = scratch_file();
    try {
        scratch.files().front().set_extent_hint(hint);
        return std::nullopt;
    } catch (const SystemError& error) {
        if (error.number() != EINVAL || !type_named(target_().type).is(FileSystemType::has_extent_hints)) {
            return target_().type + " has no extent size hints; XFS has";
        }
        return fmt::format(
            "XFS refuses an extent size hint of {}; it must be a multiple of {}, and at most half an "
            "allocation group",
            exact_size(hint), exact_size(room_in(target_().directory).block));
    }
}

Abilities::Obstacle Abilities::obstacle_to_calls(const Pattern& pattern, const Method& method, int open_flags,
                                                 Direction direction) {
    if (method.engine == EngineKind::io_uring) {
        const auto find_out = [&method] { return io_uring_obstacle(method.depth); };
        if (auto reason = remembered(fmt::format("io_uring {}", method.depth), find_out)) return reason;
    }
    if (const Bytes needed = buffer_memory(pattern, method);
        needed > 64_MiB && needed > available_memory().value_or(needed * 2) / 2) {
        return fmt::format(
            "the buffers would take {}, over half the available memory; lower io_size or depth",
            rounded_size(needed));
    }
    if ((open_flags & O_DIRECT) == 0) return std::nullopt;
    const char* question = direction == Direction::write ? "direct write" : "direct read";
    if (auto reason = remembered(question, [&] { return try_direct(direction); })) return reason;
    for (const auto& [name, size] : {std::pair{"file size", pattern.file_size},
                                     {"block size", pattern.block},
                                     {"call size", pattern.call}}) {
        if (size % direct_alignment_ == Bytes{0}) continue;
        return fmt::format("O_DIRECT needs an alignment of {} here, and a {} of {} is no multiple of that",
                           exact_size(direct_alignment_), name, exact_size(size));
    }
    return std::nullopt;
}

std::optional<std::string> Abilities::obstacle_to(const WritePhase& phase) {
    if (phase.method.step > Bytes{0}) {
        if (auto reason = remembered("preallocate", [this] { return try_preallocation(); })) return reason;
    }
    if (const Bytes hint = phase.creation.extent_hint; hint > Bytes{0}) {
        if (auto reason =
                remembered(fmt::format("hint {}", hint.count), [&] { return try_extent_hint(hint); })) {
            return reason;
        }
    }
    return obstacle_to_calls(phase.pattern, phase.method, phase.creation.open_flags, Direction::write);
}

std::optional<std::string> Abilities::obstacle_to(const ReadPhase& phase) {
    if (phase.method.step > Bytes{0} || phase.advice != POSIX_FADV_NORMAL) {
        const auto find_out = [this] {
            return target_().in_memory
                       ? Obstacle(target_().type + " has no readahead for prefetch or advice to work on")
                       : std::nullopt;
        };
        if (auto reason = remembered("readahead", find_out)) return reason;
    }
    return obstacle_to_calls(phase.pattern, phase.method, phase.open_flags, Direction::read);
}

std::optional<std::string> Abilities::obstacle_to(const Workload& workload, std::string_view measured) {
    const CompanyPlan company = company_plan(workload);
    Obstacle reason = obstacle_to(write_phase(workload));
    if (!reason && measured == measure::read) reason = obstacle_to(read_phase(workload));
    if (!reason && company.writers.pattern.files > 0) reason = obstacle_to(company.writers);
    if (!reason && company.readers.pattern.files > 0) reason = obstacle_to(company.readers);
    return reason;
}

bool Abilities::can_preallocate() {
    return !remembered("preallocate", [this] { return try_preallocation(); });
}

}  // namespace fsshare::files
