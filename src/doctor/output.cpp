#include "fsshare/doctor/output.hpp"

#include <algorithm>

#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/doctor/check_json.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/render/sections.hpp"

namespace fsshare {
namespace {

std::vector<Check> all_checks(const Diagnosis& diagnosis) {
    std::vector<Check> checks = diagnosis.storage;
    checks.insert(checks.end(), diagnosis.machine.begin(), diagnosis.machine.end());
    return checks;
}

doc::Tone tone_of(Check::Status status) {
    if (status == Check::Status::ok) return doc::Tone::good;
    return status == Check::Status::warn ? doc::Tone::caution : doc::Tone::faint;
}

doc::Table table_of(const std::vector<Check>& checks) {
    constexpr std::size_t longest = 52;
    doc::Table table;
    for (const char* title : {"check", "status", "found"}) {
        table.columns.push_back({.title = title, .align = doc::Align::left});
    }
    for (const Check& check : checks) {
        // Mount options and causes can be very long; JSON and the advice have them whole.
        const std::size_t cut =
            check.found.size() > longest ? check.found.find_last_of(", ", longest - 2) : std::string::npos;
        table.rows.push_back(
            {{.text = check.id},
             {.text = std::string(name_of(check.status)), .tone = tone_of(check.status)},
             {.text = cut == std::string::npos ? check.found : check.found.substr(0, cut) + " …"}});
    }
    return table;
}

}  // namespace

doc::Document document_of(const Diagnosis& diagnosis) {
    doc::Document document{doc::Heading{"Storage at " + diagnosis.host.directory},
                           table_of(diagnosis.storage), doc::Heading{"Machine"}, table_of(diagnosis.machine)};
    std::vector<Check> lesser = all_checks(diagnosis);
    const std::vector<Check> weighty = warnings_that_move_disk_figures(lesser);
    std::erase_if(lesser, [&weighty](const Check& check) {
        return check.status != Check::Status::warn || std::ranges::count(weighty, check.id, &Check::id) > 0;
    });
    if (weighty.empty()) {
        document.emplace_back(doc::Paragraph{
            .text = "Nothing found here should move a disk's figures by much.", .tone = doc::Tone::good});
    }
    add_checks(document, weighty, "Mend first");
    add_checks(document, lesser, "For particular keys, very fast devices and processor caches");
    return document;
}

std::string json_text_of(const Diagnosis& diagnosis) {
    Json json = new_document("fsshare-doctor", 1);
    put_host(json, diagnosis.host);
    json["checks"] = all_checks(diagnosis);
    return indented_json(std::move(json));
}

void add_checks(doc::Document& document, const std::vector<Check>& checks, const char* heading) {
    std::vector<std::string> lines;
    lines.reserve(checks.size());
    for (const Check& check : checks) {
        lines.push_back(fmt::format("{}: {}. {}", check.id, check.found, check.advice));
    }
    add_findings(document, lines, heading);
}

}  // namespace fsshare
