#include "wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/background.hpp"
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

Wording wording_of_clients(const TableReport& table, const CellReport& cell, const Fields& shared) {
    const auto manner = [](const ArmReport& arm) {
        return text_at(arm.workload, "start") == "in_turn" ? "one after another" : "at once";
    };
    const std::string layout = text_at(shared, "shared_file");
    const std::string count = text_at(shared, "clients");
    const std::string what =
        layout.empty() || layout == "none"
            ? ""
            : fmt::format(" {} {}", shared.number("files") == 1.0 ? "one shared file," : "shared files,",
                          layout + ",");
    return Wording{.variant = fmt::format(
                       "{}{} with {} clients {}{}", table.measure == measure::read ? "Reading" : "Writing",
                       what, count.empty() ? "all" : count, manner(cell.variant),
                       table.measure == measure::write_calls ? ", up to the last call," : ""),
                   .baseline = manner(cell.baseline),
                   .said = {"clients", "shared_file"}};
}

/// For arms that do the same in other surroundings.
std::optional<Wording> wording_of_surroundings(const TableReport& table, const CellReport& cell,
                                               const Fields& shared, const std::vector<std::string>& names) {
    const auto differ_only_in = [&names](const std::vector<std::string>& keys) {
        return !names.empty() && std::ranges::all_of(names, [&keys](const std::string& name) {
            return std::ranges::count(keys, name) > 0;
        });
    };
    const std::string phase = table.measure == measure::read ? "read" : "write";
    const std::string sharing = text_at(shared, phase);
    const std::string work =
        fmt::format("{} {}{}{}", phase == "read" ? "Reading" : "Writing", files_of(shared),
                    sharing.empty() || sharing == "separate" ? "" : " " + manner_of(sharing),
                    table.measure == measure::write_calls ? ", up to the last call," : "");
    if (differ_only_in({"start"})) return wording_of_clients(table, cell, shared);
    if (differ_only_in({"background_writers", "background_readers", "background_rate"})) {
        return Wording{.variant = work + " " + company_of(cell.variant.workload),
                       .baseline = company_of(cell.baseline.workload),
                       .said = {"files", "file_size", phase, "background_rate"}};
    }
    if (!differ_only_in({"file_system", "age", "fill"})) return std::nullopt;
    Workload baseline = cell.baseline.workload;
    Workload variant = cell.variant.workload;
    // A sentence about several file systems names none.
    if (shared.find("file_system") == nullptr && std::ranges::count(names, "file_system") == 0) {
        for (Workload* arm : {&baseline, &variant}) arm->set("file_system", "a file system");
    }
    return Wording{.variant = work + " on " + file_system_of(variant),
                   .baseline = "on " + file_system_of(baseline),
                   .said = {"files", "file_size", phase, "file_system", "age", "fill"}};
}

}  // namespace

std::string file_system_of(const Workload& workload) {
    const std::string type = workload.known<std::string>("file_system").value_or("host");
    if (type == "host") return "the directory's own file system";
    std::vector<std::string> state;
    if (workload.number("age") > 0.0) state.push_back("at age " + text_at(workload, "age"));
    if (workload.number("fill") > 0.0) state.push_back(text_at(workload, "fill") + " full");
    return type + " " + (state.empty() ? "when new" : listed(state, "and"));
}

std::string company_of(const Workload& workload) {
    const std::string threads = background_threads_of(workload);
    if (threads.empty()) return "alone";
    const std::optional<Bytes> rate = workload.known<Bytes>("background_rate");
    return "beside " + threads + (rate ? fmt::format(" at {}/s each", exact_size(*rate)) : " at full speed");
}

std::string same_file_system(const Workload& workload) {
    const std::string type = workload.known<std::string>("file_system").value_or("host");
    return type == "host" ? "" : " --set " + shell_word("file_system=" + type);
}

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
    if (names.size() != 1 || (names.front() != "read" && names.front() != "write"))
        return wording_of_surroundings(table, cell, shared, names);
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
