#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/report/phrases.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace fsshare::volumes {
namespace {

constexpr std::int64_t max_volume_size = std::int64_t{1} << 40U;
constexpr std::int64_t max_readahead = std::int64_t{1} << 30U;
constexpr std::int64_t max_age = 100;
constexpr std::int64_t max_fill_percent = 95;

Key automatic_size_key(std::string_view name, std::string_view help, std::int64_t least, std::int64_t most) {
    return {.name = name,
            .type = KeyType::size,
            .help = help,
            .initial = "auto",
            .least = least,
            .most = most,
            .words = {"auto"}};
}

Key options_key(std::string_view name, std::string_view help) {
    return {.name = name, .type = KeyType::text, .help = help, .initial = "none", .words = {"none"}};
}

}  // namespace

const std::vector<Key>& keys() {
    static const std::vector<Key> all{
        {.name = "file_system",
         .type = KeyType::word,
         .help = "The one that --dir is on, or a new one in an image there; needs root",
         .initial = "host",
         .words = {"host", "ext3", "ext4", "xfs", "btrfs"},
         .names_a_line = true},
        automatic_size_key("volume_size", "Size of the new file system", 1, max_volume_size),
        options_key("mkfs_options", "Options for its mkfs"),
        options_key("mount_options", "Options for mounting it"),
        automatic_size_key("readahead", "Its readahead", 0, max_readahead),
        {.name = "fill",
         .type = KeyType::percent,
         .help = "The share of it that other files hold",
         .initial = "0%",
         .most = max_fill_percent},
        {.name = "age",
         .type = KeyType::count,
         .help = "How many times its size is allocated and freed first",
         .initial = "0",
         .most = max_age},
    };
    return all;
}

std::optional<VolumePlan> plan_in(const Fields& workload) {
    const auto& type = workload.get<std::string>("file_system");
    if (type == "host") return std::nullopt;
    const auto options = [&workload](const char* key) {
        return workload.known<std::string>(key) == "none" ? "" : workload.get<std::string>(key);
    };
    return VolumePlan{.type = type,
                      .size = workload.known<Bytes>("volume_size").value_or(Bytes{0}),
                      .mkfs_options = options("mkfs_options"),
                      .mount_options = options("mount_options"),
                      .readahead = workload.known<Bytes>("readahead"),
                      .fill = workload.get<Share>("fill").part,
                      .age = workload.get<std::int64_t>("age")};
}

std::optional<std::string> contradiction_in(const Fields& workload) {
    if (plan_in(workload)) return std::nullopt;
    for (const Key& key : keys()) {
        if (workload.at(key.name) == default_value(key)) continue;
        return fmt::format(
            "{} needs a new file system, as fsshare never changes, fills or ages your own; add file_system = "
            "ext4, xfs or btrfs",
            key.name);
    }
    return std::nullopt;
}

bool differ_in_file_system(const Fields& one, const Fields& other) {
    return std::ranges::any_of(
        keys(), [&](const Key& key) { return text_at(one, key.name) != text_at(other, key.name); });
}

std::string file_system_in(const Fields& workload, const Fields& other) {
    const std::string type = workload.known<std::string>("file_system").value_or("host");
    if (type == "host") return "the directory's own file system";
    std::vector<std::string> state;
    for (const Key& key : std::span(keys()).subspan(1)) {
        const std::string value = text_at(workload, key.name);
        if (value == text_at(other, key.name) || value == to_text(default_value(key))) continue;
        if (key.name == "age") {
            state.push_back("at age " + value);
        } else {
            state.push_back(key.name == "fill" ? value + " full"
                                               : fmt::format("with {} = {}", key.name, value));
        }
    }
    return state.empty() ? type : type + " " + listed(state, "and");
}

}  // namespace fsshare::volumes
