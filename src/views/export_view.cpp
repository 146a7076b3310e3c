#include "fsshare/views/export_view.hpp"

#include "json_stream.hpp"

namespace fsshare {

doc::Document document_of(const ExportedJobs& jobs) {
    doc::Table table{.columns = {{.title = "", .align = doc::Align::left}}, .rows = {}};
    for (const std::string& path : jobs.paths) table.rows.push_back({{.text = path}});
    return {table};
}

std::string json_text_of(const ExportedJobs& jobs) {
    std::string text;
    const TextSink sink = [&text](std::string_view part) { text += part; };
    JsonStream json(sink);
    json.object({}, [&] {
        json.text("format", "fsshare-fio-jobs");
        json.value("version", std::uint64_t{1});
        json.objects("jobs", jobs.paths, [&json](const std::string& path) { json.path("path", path); });
    });
    return text;
}

}  // namespace fsshare
