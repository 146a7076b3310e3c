#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "setbacks.hpp"

namespace fsshare::mend {
namespace {

/// A smaller difference between two moments may be the machine's own.
constexpr double least_sure_gain = 1.1;

std::string measured_gain(const Account& account, const Measured& measured) {
    const std::size_t files = measured.before.paths.size();
    const auto has_data = [](const FileLayout& file) { return file.size > Bytes{0}; };
    std::string what = fmt::format("the {} that lay badly", files == 1 ? "file" : counted(files, "file"));
    if (std::cmp_equal(files, std::ranges::count_if(account.layout.files, has_data)))
        what = files == 1 ? "it" : "it all by name";
    if (measured.is_a_sample) {
        what =
            fmt::format("a sample of {} from the files that lay badly", rounded_size(measured.before.bytes));
    }
    if (const FileLayout* first = account.layout.find_file(measured.before.paths.front());
        first != nullptr && account.layout.volumes.size() > 1)
        what += " on " + account.layout.volumes[first->volume].name;
    const std::string before = format_duration(measured.before.median());
    const std::string after = format_duration(measured.after.median());
    if (measured.after.passes.back() < measured.before.passes.front() &&
        measured.after.median() * least_sure_gain < measured.before.median())
        return fmt::format("Reading {} now takes {} instead of {}, measured.", what, after, before);
    return fmt::format("No sure gain was measured on this disk: reading {} takes {}, and took {} before.",
                       what, after, before);
}

std::optional<std::string> gain_of(const Account& account) {
    if (account.measured) return measured_gain(account, *account.measured);
    if (account.moved == Bytes{0} || !account.before || !account.after) return std::nullopt;
    return fmt::format("By the model of a hard disk, reading {} {} {} instead of {}.",
                       account.layout.files.size() == 1 ? "it" : "it all by name",
                       account.options.dry_run ? "would take about" : "now takes",
                       format_duration(*account.after), format_duration(*account.before));
}

void add_what_moved(const Account& account, std::vector<std::string>& findings) {
    const std::string size = rounded_size(account.moved);
    if (const std::uint64_t count = account.count(Outcome::would_mend); count > 0) {
        findings.push_back(
            fmt::format("Without --dry-run, {} of {} would be moved, if the free space has a better place. "
                        "Nothing was changed.",
                        size, counted(count, "file")));
    }
    const std::uint64_t mended = account.count(Outcome::mended);
    if (mended == 0) return;
    const auto replaced =
        static_cast<std::uint64_t>(std::ranges::count(account.files, true, &FileOutcome::was_replaced));
    findings.push_back(
        mended == 1
            ? fmt::format("1 file was mended, by moving {}. Its name, times and contents are as they were.",
                          size)
            : fmt::format(
                  "{} files were mended, by moving {}. Their names, times and contents are as they were.",
                  mended, size));
    if (replaced > 0) {
        findings.back() +=
            fmt::format(" A checked copy took the place of {}, with a new inode, ctime and birth time.",
                        counted(replaced, "file"));
    }
}

const char* fate_of(Outcome outcome, bool is_one, bool is_dry) {
    if (outcome == Outcome::failed) return "could not be mended";
    if (outcome == Outcome::would_mend) return "would be mended only in part";
    if (outcome == Outcome::mended) return is_one ? "was mended only in part" : "were mended only in part";
    if (is_dry) return "would be left";
    return is_one ? "was left" : "were left";
}

void add_setbacks(const Account& account, std::vector<std::string>& findings) {
    struct Group {
        std::uint64_t count = 0;
        std::string_view first;
    };
    // Failures first.
    std::map<std::tuple<bool, Outcome, std::uint16_t>, Group> groups;
    for (std::size_t index = 0; index < account.files.size(); ++index) {
        const FileOutcome& file = account.files[index];
        if (file.setback == 0) continue;
        Group& group = groups[{file.outcome != Outcome::failed, file.outcome, file.setback}];
        if (group.count++ == 0) group.first = account.layout.files[index].path;
    }
    for (const auto& [key, group] : groups) {
        const Setback& why = account.setbacks[std::get<std::uint16_t>(key) - 1U];
        const char* const fate = fate_of(std::get<Outcome>(key), group.count == 1, account.options.dry_run);
        findings.push_back(group.count == 1 ? fmt::format("{} {}. {}", group.first, fate, why.reason)
                                            : fmt::format("{} files {}, such as {}. {}", group.count, fate,
                                                          group.first, why.reason));
        if (why == setback::shared()) {
            findings.back() += fmt::format(" `--unshare` moves those too, and takes up to {} in all.",
                                           rounded_size(account.shared));
        }
    }
}

}  // namespace

std::vector<std::string> findings_of(const Account& account) {
    std::vector<std::string> findings;
    if (std::optional<std::string> gain = gain_of(account)) findings.push_back(std::move(*gain));
    add_what_moved(account, findings);
    add_setbacks(account, findings);
    const Layout& layout = account.layout;
    if (const auto unmapped = std::ranges::find(layout.files, false, &FileLayout::mapped);
        unmapped != layout.files.end()) {
        findings.push_back(
            fmt::format("Nothing on {} can be mended, as {} does not tell where its files lie.",
                        layout.volumes[unmapped->volume].name, layout.volumes[unmapped->volume].type));
    }
    const auto is_compressed = [&](const FileLayout& file) {
        return measure(layout, file, account.options.model).unknown == Unknown::compressed;
    };
    if (const auto count = findings.empty() ? std::ranges::count_if(layout.files, is_compressed) : 0;
        count > 0) {
        findings.push_back(
            fmt::format("Nothing that can be moved lies badly. But compressed data can be neither judged nor "
                        "moved, and that is all there is in {}.",
                        counted(static_cast<std::uint64_t>(count), "file")));
    }
    if (!layout.skipped.empty()) {
        findings.push_back(fmt::format("{} could not be scanned, such as {}: {}.",
                                       counted(layout.skipped.size(), "path"), layout.skipped.front().path,
                                       layout.skipped.front().reason));
    }
    if (!findings.empty() || std::ranges::count(account.warnings, "incomplete"_code, &Note::code) > 0)
        return findings;
    if (layout.files.empty())
        return {layout.has_exclusions ? "--exclude leaves no files." : "There are no files here."};
    return {
        "Nothing needs mending: no file is so cut up, or lies so far from the others, that moving it would "
        "gain."};
}

const char* name_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::left: return "left";
        case Outcome::would_mend: return "would_mend";
        case Outcome::mended: return "mended";
        case Outcome::failed: return "failed";
        case Outcome::not_worth_it: break;
    }
    return "";
}

std::optional<std::uint64_t> fragments_after(const Account& account, std::uint32_t file) {
    if (account.files[file].outcome == Outcome::would_mend) return std::nullopt;
    return measure(account.layout, account.layout.files[file], account.options.model).count;
}

}  // namespace fsshare::mend
