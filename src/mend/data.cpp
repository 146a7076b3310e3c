#include "findings.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/mend/output.hpp"
#include "fsshare/render/json_stream.hpp"

namespace fsshare::mend {
namespace {

template <typename Take>
void for_each_listed(const Account& account, const Take& take) {
    for (std::uint32_t index = 0; index < account.files.size(); ++index) {
        if (account.files[index].outcome != Outcome::not_worth_it) take(index, account.files[index]);
    }
}

void write_measured(JsonStream& json, const Measured& measured) {
    json.value("seconds_before", measured.before.median());
    json.value("seconds_after", measured.after.median());
    json.value("files", std::uint64_t{measured.before.paths.size()});
    json.value("bytes", measured.before.bytes);
    json.value("sampled", measured.is_a_sample);
    for (const auto& [key, times] :
         {std::pair("passes_before", &measured.before), {"passes_after", &measured.after}}) {
        json.list(key, [&json, &passes = times->passes] {
            for (const Seconds pass : passes) json.value({}, pass);
        });
    }
}

void write_file(JsonStream& json, const Account& account, std::uint32_t index) {
    const FileOutcome& file = account.files[index];
    json.path("path", account.layout.files[index].path);
    json.text("outcome", name_of(file.outcome));
    const Setback* const setback = account.setback_of(file);
    setback != nullptr ? json.text("reason", setback->reason) : json.null("reason");
    json.value("fragments_before", std::uint64_t{file.fragments_before});
    json.value("fragments_after", fragments_after(account, index));
    json.value("replaced", file.was_replaced);
}

}  // namespace

doc::Records records_of(const Account& account) {
    return {.columns = {"path", "outcome", "reason", "fragments_before", "fragments_after", "replaced"},
            .rows = [&account](const doc::Records::Take& take) {
                for_each_listed(account, [&](std::uint32_t index, const FileOutcome& file) {
                    const Setback* const setback = account.setback_of(file);
                    const std::optional<std::uint64_t> after = fragments_after(account, index);
                    take({std::string(account.layout.files[index].path), name_of(file.outcome),
                          setback != nullptr ? setback->reason : Value(), std::int64_t{file.fragments_before},
                          after ? static_cast<std::int64_t>(*after) : Value(), file.was_replaced});
                });
            }};
}

void write_json(const Account& account, const TextSink& sink) {
    JsonStream json(sink);
    json.object({}, [&] {
        json.text("format", "fsshare-mend");
        json.value("version", std::uint64_t{1});
        json.value("dry_run", account.options.dry_run);
        json.object("summary", [&] {
            for (const Outcome outcome :
                 {Outcome::mended, Outcome::would_mend, Outcome::left, Outcome::failed})
                json.value(name_of(outcome), account.count(outcome));
            json.value("moved_bytes", account.moved);
            json.value("seconds_before", account.before);
            json.value("seconds_after", account.after);
        });
        if (account.measured) {
            json.object("measured",
                        [&json, &measured = *account.measured] { write_measured(json, measured); });
        } else {
            json.null("measured");
        }
        json.verbatim("disk_cache", trimmed(json_line(account.disk_cache)));
        json.list("findings", [&] {
            for (const std::string& finding : findings_of(account)) json.text({}, finding);
        });
        json.objects("warnings", account.warnings, [&](const Note& warning) {
            json.text("code", warning.code);
            json.text("message", warning.message);
        });
        json.objects("skipped", account.layout.skipped, [&](const Skipped& entry) {
            json.path("path", entry.path);
            json.text("reason", entry.reason);
        });
        json.list("files", [&] {
            for_each_listed(account, [&](std::uint32_t index, const FileOutcome& /*file*/) {
                json.object({}, [&] { write_file(json, account, index); });
            });
        });
    });
}

}  // namespace fsshare::mend
