#include "fsshare/experiments/files/workload.hpp"

#include <fmt/format.h>

#include "fsshare/experiments/volumes/keys.hpp"

namespace fsshare::files {
namespace {

constexpr std::uint32_t max_threads = 1024;
constexpr std::uint64_t max_shuffled_steps = 100'000'000;

bool is(const Workload& workload, std::string_view key, std::string_view word) {
    return workload.known<std::string>(key) == word;
}

Pattern plain_pattern_of(const Workload& workload, const std::string& phase) {
    return {.files = static_cast<std::uint32_t>(workload.get<std::int64_t>("files")),
            .file_size = workload.get<Bytes>("file_size"),
            .block = workload.get<Bytes>(phase + "_block"),
            .call = workload.get<Bytes>("io_size"),
            .flush_each_block = phase == "write" && is(workload, "sync", "fdatasync")};
}

Pattern pattern_of(const Workload& workload, const std::string& phase) {
    Pattern pattern = plain_pattern_of(workload, phase);
    if (is(workload, phase, "interleaved")) pattern.sharing = Sharing::interleaved;
    if (is(workload, phase, "parallel")) pattern.sharing = Sharing::parallel;
    if (is(workload, phase + "_access", "shuffled")) pattern.access = Access::shuffled;
    if (is(workload, phase + "_access", "random")) pattern.access = Access::random;
    return simplest_form(pattern);
}

Method method_of(const Workload& workload, std::string_view step_key) {
    const Bytes file_size = workload.get<Bytes>("file_size");
    const Bytes step =
        is(workload, step_key, "all") ? file_size : workload.known<Bytes>(step_key).value_or(Bytes{0});
    return {.engine = is(workload, "engine", "io_uring") ? EngineKind::io_uring : EngineKind::sync,
            .depth = static_cast<std::uint32_t>(workload.get<std::int64_t>("depth")),
            .step = std::min(step, file_size)};
}

int direct_flag(const Workload& workload, std::string_view phase) {
    return is(workload, "direct", phase) || is(workload, "direct", "both") ? O_DIRECT : 0;
}

// Each binding below stops compiling when a member is added, which must then join the identity.
std::string identity_of(const Pattern& pattern, const Method& method) {
    const auto& [files, file_size, block, call, sharing, access, flush] = pattern;
    const auto& [engine, depth, step] = method;
    return fmt::format("{} {} {} {} {} {} {} {} {} {}", files, file_size.count, block.count, call.count,
                       static_cast<int>(sharing), static_cast<int>(access), flush, static_cast<int>(engine),
                       depth, step.count);
}

std::string identity_of(const WritePhase& phase) {
    const auto& [pattern, method, creation] = phase;
    const auto& [open_flags, extent_hint, directory_each] = creation;
    return fmt::format("{} {} {} {}", identity_of(pattern, method), open_flags, extent_hint.count,
                       directory_each);
}

std::string identity_of(const ReadPhase& phase) {
    const auto& [pattern, method, open_flags, advice, cache, verify] = phase;
    return fmt::format("{} {} {} {} {}", identity_of(pattern, method), open_flags, advice,
                       static_cast<int>(cache), verify);
}

std::string identity_of(const CompanyPlan& company) {
    const auto& [writers, readers, rate] = company;
    if (company.threads() == 0) return "";
    return fmt::format(" beside {}, {} at {}", writers.pattern.files > 0 ? identity_of(writers) : "",
                       readers.pattern.files > 0 ? identity_of(readers) : "", rate.value_or(Bytes{0}).count);
}

std::optional<std::string> contradiction_in(const Pattern& pattern, const Method& method) {
    if (method.engine == EngineKind::sync && method.depth > 1) {
        return fmt::format(
            "a depth of {} needs engine = \"io_uring\", as the sync engine has one call in flight",
            method.depth);
    }
    if (pattern.sharing == Sharing::parallel && pattern.files > max_threads) {
        return fmt::format("parallel takes a thread for each file, and the limit is {} threads", max_threads);
    }
    return std::nullopt;
}

}  // namespace

WritePhase write_phase(const Workload& workload) {
    Creation creation{.open_flags = direct_flag(workload, "write"),
                      .extent_hint = workload.known<Bytes>("extent_hint").value_or(Bytes{0}),
                      .directory_each = is(workload, "directories", "per_file")};
    if (is(workload, "sync", "o_sync")) creation.open_flags |= O_SYNC;
    if (is(workload, "sync", "o_dsync")) creation.open_flags |= O_DSYNC;
    return {.pattern = pattern_of(workload, "write"),
            .method = method_of(workload, "preallocate"),
            .creation = creation};
}

ReadPhase read_phase(const Workload& workload) {
    ReadPhase phase{.pattern = pattern_of(workload, "read"),
                    .method = method_of(workload, "prefetch"),
                    .open_flags = direct_flag(workload, "read"),
                    .verify = workload.get<bool>("verify")};
    if (is(workload, "advice", "sequential")) phase.advice = POSIX_FADV_SEQUENTIAL;
    if (is(workload, "advice", "random")) phase.advice = POSIX_FADV_RANDOM;
    if (is(workload, "cache", "drop")) phase.cache = Cache::drop;
    if (is(workload, "cache", "warm")) phase.cache = Cache::warm;
    return phase;
}

CompanyPlan company_plan(const Workload& workload) {
    const auto streams = [&workload](const std::string& phase, const char* key) {
        Pattern pattern = plain_pattern_of(workload, phase);
        pattern.files = static_cast<std::uint32_t>(workload.get<std::int64_t>(key));
        pattern.block = std::min(pattern.block, pattern.file_size);
        pattern.call = std::min(pattern.call, pattern.block);
        pattern.sharing = Sharing::parallel;
        return pattern;
    };
    return {.writers = {.pattern = streams("write", "background_writers"),
                        .method = {},
                        .creation = {.open_flags = write_phase(workload).creation.open_flags}},
            .readers = {.pattern = streams("read", "background_readers"),
                        .method = {},
                        .open_flags = direct_flag(workload, "read")},
            .rate = workload.known<Bytes>("background_rate")};
}

ClientsPlan clients_plan(const Workload& workload) {
    const auto count = static_cast<std::uint32_t>(workload.known<std::int64_t>("clients").value_or(1));
    if (count == 1) return {};
    ClientsPlan plan{.count = count,
                     .in_turn = is(workload, "start", "in_turn"),
                     .read_by_writer = is(workload, "read_by", "writer")};
    if (is(workload, "shared_file", "segmented")) plan.shared_file = SharedFile::segmented;
    if (is(workload, "shared_file", "strided")) plan.shared_file = SharedFile::strided;
    return plan;
}

Work work_of(const Workload& workload, std::string_view measured) {
    Work work{.setup = identity_of(write_phase(workload)), .action = {}};
    if (measured == measure::read) work.action = identity_of(read_phase(workload));
    const auto [count, in_turn, shared_file, read_by_writer] = clients_plan(workload);
    work.setup +=
        fmt::format(" by {} {} {}", count, static_cast<int>(shared_file),
                    shared_file == SharedFile::strided ? workload.get<Bytes>("write_block").count : 0);
    if (measured == measure::read && !read_by_writer) work.action += " of another";
    (measured == measure::read ? work.action : work.setup) +=
        identity_of(company_plan(workload)) + (in_turn ? " in turn" : "");
    work.setup += fsshare::identity_of(schema().keys, Shapes::setup, workload);
    if (measured == measure::read)
        work.action += fsshare::identity_of(schema().keys, Shapes::action, workload);
    return work;
}

std::optional<std::string> contradiction_in(const Workload& workload, std::string_view measured) {
    if (auto reason = volumes::contradiction_in(workload)) return reason;
    const WritePhase write = write_phase(workload);
    if (auto reason = contradiction_in(write.pattern, write.method)) return reason;
    if (write.method.step > Bytes{0} && write.pattern.access != Access::sequential &&
        units_covering(write.pattern.file_size, write.method.step) * write.pattern.files >
            max_shuffled_steps) {
        return fmt::format(
            "shuffled writes keep track of their preallocated steps, and the limit is {} steps",
            max_shuffled_steps);
    }
    if (measured != measure::read) return std::nullopt;

    const ReadPhase read = read_phase(workload);
    const bool prefetches = read.method.step > Bytes{0};
    if (read.open_flags != 0 &&
        (prefetches || read.advice != POSIX_FADV_NORMAL || read.cache == Cache::warm)) {
        return "O_DIRECT reads bypass the page cache, which prefetch, advice and a warm cache work through";
    }
    if (clients_plan(workload).shared_file == SharedFile::strided) {
        if (workload.at("read_block") != workload.at("write_block"))
            return "a strided file is read in the blocks that it was written in, so leave read_block out";
        if (prefetches) return "a prefetch window in a strided file would fetch the other clients' blocks";
    }
    if (prefetches && read.pattern.access != Access::sequential) {
        return "a prefetch window needs sequential reads";
    }
    return contradiction_in(read.pattern, read.method);
}

}  // namespace fsshare::files
