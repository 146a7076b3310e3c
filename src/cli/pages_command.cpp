#include "flag_values.hpp"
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
    const auto level = static_cast<unsigned>(count_of("--level", command.level, 1, 9));
    const Key pages{
        .name = "--pages", .type = KeyType::word, .help = {}, .words = cpu_cache::placement_names()};
    show_plain(cpu_cache::survey_pages(std::get<Bytes>(parse_value(size, command.size)), level,
                                       cpu_cache::placement_named(to_text(parse_value(pages, command.pages))),
                                       command.penalty),
               command.format);
    return Status::done;
}

}  // namespace fsshare::cli
