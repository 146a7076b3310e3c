#include <fmt/format.h>

#include <algorithm>

#include "findings.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/mend/output.hpp"
#include "fsshare/render/sections.hpp"

namespace fsshare::mend {
namespace {

constexpr std::size_t most_files_shown = 10;

std::string span_of(const ReadTimes& times) {
    if (times.passes.size() == 1) return "one cold pass";
    const std::string least = format_duration(times.passes.front());
    const std::string most = format_duration(times.passes.back());
    return fmt::format("the median of {} cold passes{}", times.passes.size(),
                       least == most ? "" : fmt::format(" from {} to {}", least, most));
}

void add_method(doc::Document& document, const Account& account) {
    if (!account.measured) return;
    const std::string cache = few_words_on(account.disk_cache);
    document.emplace_back(doc::Paragraph{
        .text = fmt::format("The time before is {}, and the time after is {} ({}).",
                            span_of(account.measured->before), span_of(account.measured->after),
                            cache.empty() ? "no cache in the disk was looked for" : cache),
        .tone = doc::Tone::faint});
}

void add_files_in_pieces(doc::Document& document, const Account& account) {
    std::vector<std::uint32_t> files;
    for (std::uint32_t index = 0; index < account.files.size(); ++index) {
        if (account.files[index].fragments_before > 1) files.push_back(index);
    }
    if (files.empty()) return;
    std::ranges::stable_sort(files, std::greater(),
                             [&account](std::uint32_t file) { return account.files[file].fragments_before; });
    doc::Table table{.columns = {{.title = "fragments"},
                                 {.title = "size"},
                                 {.title = "outcome", .align = doc::Align::left},
                                 {.title = "file", .align = doc::Align::left}},
                     .rows = {},
                     .attached = false};
    for (const std::uint32_t index : std::span(files).first(std::min(files.size(), most_files_shown))) {
        const FileOutcome& file = account.files[index];
        const std::uint64_t after = fragments_after(account, index).value_or(file.fragments_before);
        table.rows.push_back(
            {{.text = after == file.fragments_before ? fmt::to_string(after)
                                                     : fmt::format("{} → {}", file.fragments_before, after),
              .tone = doc::Tone::strong},
             {.text = rounded_size(account.layout.files[index].size)},
             {.text = column_title(name_of(file.outcome)),
              .tone = file.outcome == Outcome::failed ? doc::Tone::bad : doc::Tone::plain},
             {.text = std::string(account.layout.files[index].path)}});
    }
    document.emplace_back(std::move(table));
    if (files.size() <= most_files_shown) return;
    document.emplace_back(caption_of(
        fmt::format("and {} more; --format csv lists every file", files.size() - most_files_shown), true));
}

}  // namespace

doc::Document document_of(const Account& account, const Layout* before) {
    const bool mended = account.count(Outcome::mended) > 0;
    doc::Document document{
        doc::Heading{(mended ? "Mended " : "Nothing was mended in ") + describe_place(account.layout)}};
    if (account.options.dry_run)
        document = {doc::Heading{"What mending would do in " + describe_place(account.layout)}};
    add_answer(document, findings_of(account), account.warnings);
    add_method(document, account);
    add_files_in_pieces(document, account);
    if (before != nullptr && mended)
        add_pictures(document, analyse(*before, account.layout, {.model = account.options.model}));
    return document;
}

}  // namespace fsshare::mend
