#include "fsshare/experiments/files/fio_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

constexpr std::size_t most_uses_named = 10;
// fio cuts a longer line, and would read the rest as an option.
constexpr std::size_t longest_comment = 500;

std::string comment(const std::string& text) {
    return "; " + printable(shortened(text, longest_comment)) + "\n";
}

Bytes call_in_fio(const Pattern& pattern) {
    return pattern.access == Access::sequential ? pattern.call : std::max(pattern.call, pattern.block);
}

/// One section of a job file. Sizes are in plain bytes, because fio takes KiB for 1000.
class Section {
public:
    Section(const char* name, const std::string& stem, Pattern pattern, const Method& method, int open_flags)
        : name_(name) {
        if (call_in_fio(pattern) != pattern.call) {
            differs("fio cannot cut a random block into calls, so each block is one call.");
            pattern.call = call_in_fio(pattern);
        }
        const bool parallel = pattern.sharing == Sharing::parallel;
        const std::uint64_t calls_in_block = units_covering(pattern.block, pattern.call);
        // fio spends a turn of its rotation on each flush.
        const std::uint64_t turns_in_block = calls_in_block + (pattern.flush_each_block ? 1 : 0);
        const std::uint64_t blocks =
            pattern.sharing == Sharing::interleaved ? 1 : units_covering(pattern.file_size, pattern.block);
        name_files(stem + (parallel ? "$jobnum" : "$filenum"));
        set(parallel ? "numjobs" : "nrfiles", pattern.files);
        // A write rounds up, so that whatever reads the files finds all their bytes.
        set("filesize",
            (name_ == "write" ? round_up(pattern.file_size, pattern.call) : pattern.file_size).count);
        set("bs", pattern.call.count);
        if (!parallel) set("file_service_type", fmt::format("roundrobin:{}", turns_in_block * blocks));
        set("rw", std::string(pattern.access == Access::sequential ? "" : "rand") +
                      (name_ == "write" ? "write" : "read"));
        if (pattern.access == Access::random) set("norandommap", 1);
        if (pattern.access != Access::sequential) differs("fio draws its own random offsets.");
        if (pattern.flush_each_block) set("fdatasync", calls_in_block);
        set("ioengine", method.engine == EngineKind::io_uring ? "io_uring" : "psync");
        if (method.engine == EngineKind::io_uring) {
            for (const char* key : {"iodepth", "iodepth_batch_submit", "iodepth_batch_complete_max"}) {
                set(key, method.depth);
            }
            differs(
                "fsshare registers its files and buffers; add registerfiles and fixedbufs if ulimit -l "
                "allows.");
        }
        if ((open_flags & O_DIRECT) != 0) set("direct", 1);
        if ((open_flags & O_DSYNC) != 0) set("sync", (open_flags & O_SYNC) == O_SYNC ? "1" : "dsync");

        if (pattern.block < pattern.file_size && pattern.block % pattern.call != Bytes{0}) {
            differs(
                "fio cannot end each block with a shorter call, so its turns are longer and its calls all "
                "whole.");
        }
        if (pattern.file_size % pattern.call != Bytes{0}) {
            differs(
                "fio has no short call at the end of a file: it writes a whole one, and leaves it out of a "
                "read.");
        }
        if (parallel) differs("fio does not release its threads together.");
    }

    template <typename Type>
    void set(std::string_view key, const Type& value) {
        options_ += fmt::format("{}={}\n", key, value);
    }

    void rename(const char* name) { name_ = name; }
    void name_files(std::string format) { files_ = std::move(format); }

    void differs(const std::string& how) { differences_ += comment("Differs: " + how); }

    [[nodiscard]] std::string text() const {
        return fmt::format("\n[{}]\n{}filename_format={}\n{}", name_, differences_, files_, options_);
    }

private:
    std::string name_;
    std::string files_;
    std::string options_;
    std::string differences_;
};

Section write_section(const WritePhase& phase, const std::string& stem) {
    const auto& [pattern, method, creation] = phase;
    Section section("write", stem, pattern, method, creation.open_flags);
    section.set("end_fsync", 1);
    if (method.step != pattern.file_size) {
        section.differs("fio creates its files inside its timing, and fsshare before.");
    }
    if (pattern.flush_each_block && pattern.block < pattern.file_size &&
        pattern.file_size % pattern.block != Bytes{0}) {
        section.differs(
            "fio flushes by a count of calls, so its flushes shift after a file's short last block.");
    }
    if (method.step == pattern.file_size) {
        section.set("create_on_open", 0);
        section.set("fallocate", "native");
        section.differs("fio preallocates before its clock starts, and fsshare inside the timing.");
    } else if (method.step > Bytes{0}) {
        section.differs(fmt::format("fio cannot preallocate in steps of {}, so nothing is preallocated.",
                                    exact_size(method.step)));
    }
    if (creation.extent_hint > Bytes{0}) {
        section.differs(fmt::format("fio cannot set an extent size hint; first run: xfs_io -c 'extsize {}' .",
                                    creation.extent_hint.count));
    }
    if (creation.directory_each) {
        section.differs(
            "fio cannot make a directory for each file, so all share one. To mend that, make them by hand "
            "and add /data to each filename_format.");
    }
    return section;
}

/// Writing does not leave the files cached if it is direct, or if the kernel has reclaimed them.
Section warm_up_section(const WritePhase& phase, const std::string& stem) {
    const Pattern& written = phase.pattern;
    // fio leaves out a short last call, so the calls must divide the files as they were written.
    const Bytes call = call_in_fio(written);
    const Bytes size = round_up(written.file_size, call);
    const Pattern whole{.files = written.files,
                        .file_size = size,
                        .block = size,
                        .call = size % 1_MiB == Bytes{0} ? 1_MiB : call};
    Section section("read", stem, whole, {}, 0);
    section.rename("warm-up");
    section.set("stonewall", 1);
    section.differs(
        "fio always reads the files once to cache them, and does not check that they stay cached. Ignore the "
        "figures of this section.");
    return section;
}

Section read_section(const ReadPhase& phase, const std::string& stem) {
    Section section("read", stem, phase.pattern, phase.method, phase.open_flags);
    section.set("invalidate", phase.cache == Cache::warm ? 0 : 1);
    if (phase.advice != POSIX_FADV_NORMAL) {
        section.set("fadvise_hint", phase.advice == POSIX_FADV_RANDOM ? "random" : "sequential");
    }
    if (phase.cache != Cache::warm) {
        section.differs(
            "fio evicts each file as it opens it, inside its timing, and does not prove the read cold.");
    }
    if (phase.cache == Cache::drop) section.differs("fio does not drop the machine's other caches.");
    if (phase.method.step > Bytes{0}) {
        section.differs(fmt::format("fio has no prefetch window of {}, so nothing is prefetched.",
                                    exact_size(phase.method.step)));
    }
    section.differs("fio does not read with O_NOATIME, so it may write access times.");
    if (phase.verify) section.differs("fio does not check the bytes that it reads.");
    return section;
}

std::vector<Section> company_sections(const CompanyPlan& company, const std::string& stem) {
    std::vector<Section> sections;
    const auto add = [&](Section section, const char* name) {
        section.rename(name);
        section.set("new_group", 1);
        section.set("time_based", 1);
        section.set("runtime", "1d");
        if (company.rate) section.set("rate", company.rate->count);
        section.set("unlink", 1);
        section.differs(
            "fio paces each call, starts all threads at the same moment, and overwrites a file that it has "
            "finished.");
        sections.push_back(std::move(section));
    };
    const auto& [writers, readers, rate] = company;
    if (writers.pattern.files > 0) {
        add(Section("write", stem + "w", writers.pattern, {}, writers.creation.open_flags),
            "background-writers");
    }
    if (readers.pattern.files > 0) {
        Section section("background", stem + "r", readers.pattern, {}, readers.open_flags);
        section.set("create_on_open", 0);
        section.set("invalidate", 1);
        add(std::move(section), "background-readers");
    }
    return sections;
}

/// fio releases jobs in the order of the file, and `exitall` misses those that it has not released. So the
/// company comes first, or it might outlast a short phase by a day.
std::string measured_text(Section measured, const Pattern& pattern, std::vector<Section> sections,
                          bool follows_others) {
    measured.set("unlink", 1);
    if (!sections.empty()) {
        measured.set("new_group", 1);
        measured.set("exitall", 1);
        measured.set("exit_what", "stonewall");
        if (pattern.sharing == Sharing::parallel)
            measured.differs("fio ends all jobs when the first of these has ended.");
    }
    sections.push_back(std::move(measured));
    if (follows_others) sections.front().set("stonewall", 1);
    std::string text;
    for (const Section& section : sections) text += section.text();
    return text;
}

/// `exitall` holds for the whole file, so the first writer to end would stop the others of its group.
std::string writers_in_own_groups(WritePhase phase, const std::string& stem) {
    const std::uint64_t files = std::exchange(phase.pattern.files, 1);
    std::string text;
    for (std::uint64_t file = 0; file < files; ++file) {
        Section section = write_section(phase, stem);
        section.name_files(stem + std::to_string(file));
        section.set("new_group", 1);
        text += section.text();
    }
    return text;
}

struct DistinctTrial {
    const Workload* workload;
    const Table* table;
    const char* arm;
    std::vector<std::string> uses = {};
};

std::string job_text(const DistinctTrial& trial, const Scenario& scenario) {
    // fio overwrites whatever has the name, so no two jobs, and nothing of the user's, must have it.
    const std::string stem = fmt::format("fsshare-fio-{:08x}.", draw_number());
    const bool reads = trial.table->measure == measure::read;
    std::string text = comment(fmt::format("A trial of the fsshare scenario {}, for:", scenario.name));
    for (std::size_t index = 0; index < std::min(trial.uses.size(), most_uses_named); ++index) {
        text += comment("  " + trial.uses[index]);
    }
    if (trial.uses.size() > most_uses_named) {
        text += comment(fmt::format("  and {} more", trial.uses.size() - most_uses_named));
    }
    text += comment(fmt::format(
        "Run it in a directory on the disk. It writes the files {}N there, and removes them.", stem));
    text += comment(reads ? "The time to compare is that of [read]."
                          : "fio's time includes the closing fsync, as the measure write does; for "
                            "write_calls, set end_fsync=0.");
    text += comment(
        "Differs: fio's data repeats, which matters on a file system that compresses; refill_buffers mends "
        "that.");
    text += comment(
        "Differs: fsshare syncs the file system and waits for a quiet device before it starts a clock; fio "
        "starts at once.");
    text += comment("Differs: fio runs the trial once, with no warm-up round before it.");
    if (volumes::plan_in(*trial.workload)) {
        text +=
            comment(fmt::format("Differs: fio makes no file system. Run it on {}, with the options and "
                                "readahead of the scenario.",
                                file_system_of(*trial.workload)));
    }
    if (const Workload& workload = *trial.workload;
        clients_plan(workload).count > 1 || workload.get<std::string>("shared_file") != "none")
        text += comment("Differs: this is the work of one client, on files of its own.");
    if (scenario.realtime) {
        text += comment("Differs: fio runs at normal priority, unless you start it with chrt --rr 1.");
    }
    text += "\n[global]\nthread=1\ngroup_reporting=1\n";
    text += "fallocate=none\ncreate_on_open=1\nfadvise_hint=0\ninvalidate=0\n";
    text += fmt::format("randrepeat=0\nrandseed={}\n", scenario.seed);
    if (!scenario.cpus.empty()) text += fmt::format("cpus_allowed={}\n", format_cpu_list(scenario.cpus));

    const WritePhase write = write_phase(*trial.workload);
    std::vector<Section> company = company_sections(company_plan(*trial.workload), stem);
    if (!reads)
        return text + measured_text(write_section(write, stem), write.pattern, std::move(company), false);
    const ReadPhase read = read_phase(*trial.workload);
    text += write.pattern.sharing == Sharing::parallel && !company.empty()
                ? writers_in_own_groups(write, stem)
                : write_section(write, stem).text();
    if (read.cache == Cache::warm) text += warm_up_section(write, stem).text();
    return text + measured_text(read_section(read, stem), read.pattern, std::move(company), true);
}

}  // namespace

FioExport export_to_fio(const Scenario& scenario) {
    if (scenario.kind != schema().kind) throw InputError("fio can run only scenarios of the kind files");
    FioExport exported;
    std::vector<DistinctTrial> trials;
    std::map<std::pair<std::string, std::string>, std::size_t> known;
    const auto add = [&](const Table& table, const Cell& cell, const Workload& workload, const char* arm) {
        if (const auto reason = contradiction_in(workload, table.measure)) {
            if (std::ranges::count(exported.left_out, *reason) == 0) exported.left_out.push_back(*reason);
            return;
        }
        const Work work = work_of(workload, table.measure);
        const auto [entry, is_new] = known.try_emplace({work.setup, work.action}, trials.size());
        if (is_new) trials.push_back({.workload = &workload, .table = &table, .arm = arm});
        trials[entry->second].uses.push_back(
            fmt::format("the {} of {}{}", arm, table.name, with_parameters(cell.parameters)));
    };
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            add(table, cell, cell.baseline, "baseline");
            add(table, cell, cell.variant, "variant");
        }
    }
    const std::size_t digits = std::to_string(trials.size()).size();
    for (const DistinctTrial& trial : trials) {
        exported.jobs.push_back({.name = fmt::format("{:0{}}-{}-{}.fio", exported.jobs.size() + 1, digits,
                                                     file_name_part(trial.table->name), trial.arm),
                                 .text = job_text(trial, scenario)});
    }
    return exported;
}

}  // namespace fsshare::files
