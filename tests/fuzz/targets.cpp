#include "targets.hpp"

#include <sys/mman.h>

#include <stdexcept>

#include "fsshare/base/cpu_list.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/render/text_writer.hpp"
#include "fsshare/render/writers.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/result/result_file.hpp"
#include "fsshare/scenario/load.hpp"

namespace fsshare::test {
namespace {

void ignore(std::string_view /*text*/) {}

void require(bool condition, const char* what) {
    if (!condition) throw std::logic_error(what);
}

File in_memory(std::string_view content) {
    File file(::memfd_create("input", MFD_CLOEXEC), "input");
    file.write(content);
    return file;
}

template <typename Subject, typename... Options>
void show(const Subject& subject, const Options&... options) {
    require(write_text(document_of(subject, options...), {.width = 80}).find('\x1b') == std::string::npos,
            "a control code");
    ignore(write_markdown(document_of(subject, options..., doc::Medium::page)));
    require(
        write_html(document_of(subject, options..., doc::Medium::web)).find("<script") == std::string::npos,
        "a script");
    write_csv(records_of(subject), ignore);
}

void show_layout(const Layout& layout, LayoutOptions options) {
    options.map = options.extents = true;
    const LayoutReport report = analyse(layout, options);
    show(report);
    write_json(report, ignore);
    const Layout nothing{.source = layout.source, .roots = layout.roots};
    const LayoutDiff diff = analyse(nothing, layout, options);
    show(diff);
    write_json(diff, ignore);
}

/// The first letter says what follows.
void sizes(std::string_view input) {
    const std::string_view text = input.substr(std::min<std::size_t>(1, input.size()));
    if (input.starts_with('t')) {
        ignore(format_duration(parse_duration(text)));
    } else if (input.starts_with('p')) {
        require(parse_percent(text) >= 0, "a negative percentage");
    } else if (input.starts_with('c')) {
        const CpuList cpus = parse_cpu_list(text);
        require(parse_cpu_list(format_cpu_list(cpus)) == cpus, "CPUs do not read back");
    } else {
        const Bytes size = parse_size(text);
        require(size > 1_GiB * (1U << 29U) || parse_size(exact_size(size)) == size,
                "a size does not read back");
    }
}

/// What follows a form feed is an argument of `--set`.
void scenario(std::string_view input) {
    const std::size_t feed = input.find('\f');

    const Scenario loaded =
        load_scenario({.name = "s", .origin = "s", .toml = std::string(input.substr(0, feed))},
                      feed == std::string_view::npos ? std::vector<std::string>()
                                                     : std::vector{std::string(input.substr(feed + 1))},
                      all_schemas());
    for (const Table& table : loaded.tables) {
        if (loaded.kind != "files") continue;
        ignore(files::work_of(table.cells.back().variant, table.measure).setup);
    }
}

/// Or a JSON report, whose first line is a lone brace.
void result(std::string_view input) {
    const File file = in_memory(input);
    Input lines(file.descriptor_path());
    std::vector<Report> reports{input.starts_with("{\n") ? parse_report(input, "report", rules_of)
                                                         : analyse(read_result(lines))};
    show(reports.front(), ReportDetails{.all = true, .spread = true});
    reports.push_back(reports.front());
    const Comparison comparison = compare(reports);
    show(comparison, ReportDetails{.all = true});
    show(comparison, ReportDetails{});
    show(reports.front(), ReportDetails{});
    ignore(json_text_of(comparison));
    ignore(json_text_of(reports.front()));
}

void snapshot(std::string_view input) {
    const File file = in_memory(input);
    Input stream(file.descriptor_path());
    const Snapshot read = read_snapshot(stream);
    show_layout(read.layout, read.options);
}

void image(std::string_view input) {
    const File file = in_memory(input);
    show_layout(scan_image(file.descriptor_path(), std::nullopt), {});
}

}  // namespace

bool try_input(std::string_view target, std::string_view input) {
    for (const auto& [name, read] : {std::pair{"sizes", &sizes},
                                     {"scenario", &scenario},
                                     {"result", &result},
                                     {"snapshot", &snapshot},
                                     {"image", &image}}) {
        if (target != name) continue;
        try {
            read(input);
            return true;
        } catch (const InputError&) {
            return false;
        }
    }
    throw std::invalid_argument("no such target");
}

}  // namespace fsshare::test
