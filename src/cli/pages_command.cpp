#include "fsshare/scenario/key.hpp"
#include "fsshare/views/pages_view.hpp"
#include "output.hpp"

namespace fsshare::cli {

Status execute(const PagesCommand& command) {
    const Key size{.name = "SIZE",
                   .type = KeyType::size,
                   .help = {},
                   .least = 4096,
                   .most = std::int64_t{1} << 34U,
                   .named_size = cpu_cache::size_from_caches};
    const Key level{.name = "--level", .type = KeyType::count, .help = {}, .least = 1, .most = 9};
    const Key pages{
        .name = "--pages", .type = KeyType::word, .help = {}, .words = cpu_cache::placement_names()};
    show_plain(cpu_cache::survey_pages(
                   std::get<Bytes>(parse_value(size, command.size)),
                   static_cast<unsigned>(std::get<std::int64_t>(parse_value(level, command.level))),
                   cpu_cache::placement_named(to_text(parse_value(pages, command.pages))), command.penalty),
               command.format);
    return Status::done;
}

}  // namespace fsshare::cli
