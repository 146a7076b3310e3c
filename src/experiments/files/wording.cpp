#include "wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare::files {
namespace {

std::string manner_of(const std::string& sharing) {
    if (sharing == "interleaved") return "at once";
    return sharing == "parallel" ? "in parallel threads" : "one after another";
}

std::string flushing_of(const Fields& keys) {
    const std::string sync = text_at(keys, "sync");
    if (sync == "o_sync") return " with O_SYNC";
    if (sync == "o_dsync") return " with O_DSYNC";
    return sync == "fdatasync" ? " with fdatasync" : "";
}

/// `4 files of 16 MiB`, as far as the keys tell.
std::string files_of(const Fields& keys) {
    const auto count = keys.known<std::int64_t>("files");
    const std::string size = text_at(keys, "file_size");
    return (count ? counted(static_cast<std::uint64_t>(*count), "file") : "files") +
           (size.empty() ? "" : " of " + size);
}

std::string adverb_of(const std::string& sharing) {
    if (sharing == "separate") return "separately";
    return sharing == "parallel" ? "in parallel" : sharing;
}

}  // namespace

std::string manner_of_writing(const Workload& workload) {
    const std::string flushing = flushing_of(workload);
    const std::string direct = text_at(workload, "direct");
    const char* const bypass = flushing.empty() ? " with O_DIRECT" : " and O_DIRECT";
    return manner_of(text_at(workload, "write")) + flushing +
           (direct == "write" || direct == "both" ? bypass : "");
}

std::optional<Wording> wording_of(const TableReport& table, const CellReport& cell, const Fields& shared) {
    const std::vector<std::string> names =
        differing_keys(table.keys, cell.baseline.workload, cell.variant.workload);
    if (names.size() != 1 || (names.front() != "read" && names.front() != "write")) return std::nullopt;
    const std::string baseline = manner_of(text_at(cell.baseline.workload, names.front()));
    const std::string variant = manner_of(text_at(cell.variant.workload, names.front()));

    if (names.front() == "read") {
        return Wording{.variant = fmt::format("Reading {} {}", files_of(shared), variant),
                       .baseline = "reading them " + baseline,
                       .said = {"files", "file_size"}};
    }
    if (table.measure != measure::read) {
        return Wording{
            .variant = fmt::format("Writing {} {}{}{}", files_of(shared), variant, flushing_of(shared),
                                   table.measure == measure::write_calls ? ", up to the last call," : ""),
            .baseline = "writing them " + baseline,
            .said = {"files", "file_size", "sync"}};
    }
    const std::string reading = text_at(shared, "read");
    return Wording{
        .variant = fmt::format("After writing {} {}{}, reading them{}", files_of(shared), variant,
                               flushing_of(shared),
                               reading.empty() || reading == "separate" ? "" : " " + manner_of(reading)),
        .baseline = "after writing them " + baseline,
        .said = {"files", "file_size", "sync", "read"}};
}

std::optional<std::string> title_for(const Table& table) {
    const Cell& first = table.cells.front();
    // Empty unless that arm has one value in all cells.
    const auto word = [&](Workload Cell::* arm, const char* key) {
        const bool alike = std::ranges::all_of(
            table.cells, [&](const Cell& cell) { return (cell.*arm).at(key) == (first.*arm).at(key); });
        return alike ? text_at(first.*arm, key) : "";
    };
    const std::vector<std::string> names = differing_keys(schema().keys, first.baseline, first.variant);
    const bool reads = table.measure == measure::read;
    const std::string read = adverb_of(word(&Cell::variant, "read"));
    const std::string write = adverb_of(word(&Cell::variant, "write"));
    const std::string flushing = flushing_of({{.name = "sync", .value = word(&Cell::variant, "sync")}});

    if (names == std::vector<std::string>{"read"} && reads && !read.empty()) return "Reading " + read;
    if (names == std::vector<std::string>{"write"} && !write.empty()) {
        if (!reads) return "Writing " + write + flushing;
        return fmt::format("Reading{} what was written {}{}", read.empty() ? "" : " " + read, write,
                           flushing);
    }
    if (names.empty()) return std::nullopt;
    return fmt::format("{}, with a change of {}", reads ? "Reading" : "Writing", listed(names, "and"));
}

}  // namespace fsshare::files
