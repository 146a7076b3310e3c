#include "flag_values.hpp"
#include "fsshare/experiments/cpu_cache/page_output.hpp"
#include "fsshare/scenario/key.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct PagesCommand {
    std::string size;
    std::string level = "2";
    std::string pages = "default";
    bool penalty = false;
    Format format = Format::text;
};

Status execute(const PagesCommand& command) {
    const Key size{.name = "SIZE",
                   .type = KeyType::size,
                   .help = {},
                   .least = 4096,
                   .most = std::int64_t{1} << 34U,
                   .named_size = cpu_cache::size_from_caches};
    const auto level = static_cast<unsigned>(count_of("--level", command.level, 1, 9));
    const Key pages{
        .name = "--pages", .type = KeyType::word, .help = {}, .words = cpu_cache::placement_names()};
    show_plain(cpu_cache::survey_pages(std::get<Bytes>(parse_value(size, command.size)), level,
                                       cpu_cache::placement_named(to_text(parse_value(pages, command.pages))),
                                       command.penalty),
               command.format);
    return Status::done;
}

}  // namespace

void declare_pages(CLI::App& app, Command& chosen) {
    Subcommand<PagesCommand> pages(app, chosen, "pages",
                                   "Show how a buffer's pages lie against a processor cache; needs root",
                                   Formats::text_and_json);
    pages.option("SIZE", &PagesCommand::size, "", "The buffer's size, such as 1MiB or L2")->required();
    pages.option("--level", &PagesCommand::level, "N", "The cache's level (default: 2)");
    pages.option("--pages", &PagesCommand::pages, "KIND", "default, huge, coloured or bin_hopping");
    pages.flag("--penalty", &PagesCommand::penalty,
               "Time several placements, and estimate what a miss costs");
}

}  // namespace fsshare::cli
