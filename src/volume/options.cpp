#include "options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>
#include <span>
#include <sstream>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/file_system_type.hpp"

namespace fsshare {
namespace {

struct MkfsOption {
    /// All its spellings, with spaces between them.
    std::string_view flags;
    /// The names that its comma-separated value may hold; `any_value`; or empty if it takes none.
    std::string_view settings = {};
};

constexpr std::string_view any_value = "*";

constexpr std::array ext_options{
    MkfsOption{"-b -C -g -G -i -I -L -m -N -T", any_value},
    MkfsOption{
        "-O",
        "64bit bigalloc casefold dir_index dir_nlink ea_inode encrypt ext_attr extent extents extra_isize "
        "fast_commit filetype flex_bg has_journal huge_file inline_data large_dir large_file meta_bg "
        "metadata_csum metadata_csum_seed orphan_file project quota resize_inode sparse_super sparse_super2 "
        "uninit_bg verity"},
    MkfsOption{"-J", "size fast_commit_size location"},
    MkfsOption{"-E",
               "lazy_itable_init lazy_journal_init nodiscard num_backup_sb packed_meta_blocks resize stride "
               "stripe_width stripe-width"},
    MkfsOption{"-F -j -q"}};

constexpr std::array xfs_options{
    MkfsOption{"-b -s", "size"},
    MkfsOption{"-d", "agcount agsize concurrency cowextsize extszinherit noalign su sunit sw swidth"},
    MkfsOption{"-i", "align attr exchange maxpct nrext64 perblock projid32bit size sparse"},
    MkfsOption{"-l", "agnum concurrency internal lazy-count size su sunit version"},
    MkfsOption{"-m", "bigtime crc finobt inobtcount reflink rmapbt"},
    MkfsOption{"-n", "ftype parent size version"},
    MkfsOption{"-L", any_value},
    MkfsOption{"-f -K -q"}};

constexpr std::array btrfs_options{
    MkfsOption{"-d --data -m --metadata", "dup single"},
    MkfsOption{"-n --nodesize -s --sectorsize -L --label --csum --checksum", any_value},
    MkfsOption{"-O --features -R --runtime-features",
               "block-group-tree extref free-space-tree mixed-bg no-holes quota skinny-metadata squota"},
    MkfsOption{"-M --mixed -f --force -K --nodiscard -q --quiet"}};

constexpr std::string_view any_mount =
    "async atime defaults dirsync lazytime noatime nodev nodiratime nodiscard noexec nolazytime nosuid "
    "relatime rw "
    "strictatime sync";
constexpr std::string_view ext_mount =
    "acl auto_da_alloc barrier block_validity commit data delalloc dioread_lock dioread_nolock "
    "inode_readahead_blks journal_async_commit journal_checksum journal_ioprio max_batch_time "
    "mb_optimize_scan "
    "min_batch_time noauto_da_alloc nobarrier noblock_validity nodelalloc nodioread_nolock "
    "nojournal_checksum "
    "nombcache stripe user_xattr";
constexpr std::string_view xfs_mount =
    "allocsize filestreams inode32 inode64 largeio logbsize logbufs noalign nolargeio noquota sunit swalloc "
    "swidth wsync";
constexpr std::string_view btrfs_mount =
    "acl autodefrag barrier commit compress compress-force datacow datasum flushoncommit max_inline "
    "metadata_ratio "
    "noacl noautodefrag nobarrier nodatacow nodatasum noflushoncommit nospace_cache nossd nossd_spread "
    "notreelog "
    "space_cache ssd ssd_spread thread_pool treelog";

bool lists(std::string_view words, std::string_view word) {
    return !word.empty() && std::ranges::count(split(words, ' '), word) > 0;
}

std::string_view setting_name(std::string_view setting) {
    if (setting.starts_with('^')) setting.remove_prefix(1);
    return setting.substr(0, setting.find('='));
}

[[noreturn]] void refuse_option(const char* key, std::string_view written, const std::string& type,
                                const std::string& known) {
    if (setting_name(written) == "discard")
        throw InputError(fmt::format("{}: discard would punch holes into the image, so leave it out", key));
    throw InputError(
        fmt::format("{}: {} is not allowed for {}, as fsshare takes only options that are known to name "
                    "no other file or device: {}",
                    key, in_quotes(written), type, known));
}

/// No path, no blank and no quote.
bool is_plain(std::string_view value) {
    constexpr std::size_t longest = 255;
    const auto plain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               std::string_view("_.,=^:+-").find(letter) != std::string_view::npos;
    };
    return !value.empty() && value.size() <= longest && !value.starts_with('-') &&
           std::ranges::all_of(value, plain);
}

/// Quotes that a shell would have needed, as in `-O '^has_journal'`, are dropped.
std::vector<std::string> words_in(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    for (std::string& word : words) {
        if (word.size() > 2 && word.front() == word.back() && word.find_first_of("'\"") == 0)
            word = word.substr(1, word.size() - 2);
    }
    return words;
}

std::span<const MkfsOption> known_to_mkfs(const std::string& type) {
    const Family family = type_named(type).family;
    if (family == Family::xfs) return xfs_options;
    return family == Family::btrfs ? std::span<const MkfsOption>(btrfs_options) : ext_options;
}

struct GivenOption {
    std::string flag;
    std::string value;
};

void check_value(const GivenOption& given, const MkfsOption& option, const std::string& type) {
    if (given.value.empty()) throw InputError(fmt::format("mkfs_options: {} needs a value", given.flag));
    const auto is_known = [&option](std::string_view setting) {
        return lists(option.settings, setting_name(setting));
    };
    const bool takes_any = option.settings == any_value;
    if (is_plain(given.value) && (takes_any || std::ranges::all_of(split(given.value, ','), is_known)))
        return;
    refuse_option("mkfs_options", given.value == "discard" ? given.value : given.flag + " " + given.value,
                  type,
                  fmt::format("{} takes {}", given.flag, takes_any ? "a number or a word" : option.settings));
}

std::vector<GivenOption> read_mkfs_options(const VolumePlan& plan) {
    const std::span<const MkfsOption> known = known_to_mkfs(plan.type);
    const std::vector<std::string> words = words_in(plan.mkfs_options);
    std::vector<GivenOption> options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        // A value may follow at once, as in -b4096 and --nodesize=16k.
        const bool is_long = word->starts_with("--");
        GivenOption given{.flag = word->substr(0, is_long ? word->find('=') : 2), .value = {}};
        given.value = word->substr(std::min(word->size(), given.flag.size() + (is_long ? 1 : 0)));
        const auto option = std::ranges::find_if(
            known, [&given](const MkfsOption& one) { return lists(one.flags, given.flag); });
        if (option == known.end() || (option->settings.empty() && *word != given.flag)) {
            std::vector<std::string> flags;
            for (const MkfsOption& one : known) flags.emplace_back(one.flags);
            refuse_option("mkfs_options", *word, plan.type, join(flags, " "));
        }
        if (!option->settings.empty()) {
            if (*word == given.flag && word + 1 != words.end()) given.value = *++word;
            check_value(given, *option, plan.type);
        }
        options.push_back(std::move(given));
    }
    return options;
}

}  // namespace

std::vector<std::string> mkfs_command(const VolumePlan& plan) {
    // A discard would punch the image full of holes, and inode tables would be written during the trial.
    const bool is_ext = type_named(plan.type).family == Family::ext;
    std::string extended = "nodiscard,lazy_itable_init=0,lazy_journal_init=0";
    std::vector<std::string> command{"mkfs." + plan.type, "-q", "-K"};
    if (is_ext) command = {command.front(), "-q", "-m", "0"};
    const std::vector<GivenOption> options = read_mkfs_options(plan);
    // Below 512 MiB mke2fs would choose small blocks, which no disk of today has.
    if (is_ext && std::ranges::count(options, "-T", &GivenOption::flag) == 0)
        command.insert(command.end(), {"-T", "default"});
    for (const auto& [flag, value] : options) {
        if (is_ext && flag == "-E") {
            extended += "," + value;  // mke2fs heeds only the last -E
        } else if (flag != "-q" && flag != "-K") {
            command.push_back(flag);
            if (!value.empty()) command.push_back(value);
        }
    }
    if (is_ext) command.insert(command.end(), {"-E", extended});
    return command;
}

std::vector<std::string> mount_options(const VolumePlan& plan) {
    std::string_view own = type_named(plan.type).family == Family::xfs ? xfs_mount : ext_mount;
    std::vector<std::string> options;
    if (type_named(plan.type).family == Family::btrfs) {
        own = btrfs_mount;
        options.emplace_back("nodiscard");
    }
    for (const std::string_view part : split(plan.mount_options, ',')) {
        const std::string_view option = trimmed(part);
        if (option.empty()) continue;
        const std::string_view name = option.substr(0, option.find('='));
        if (!is_plain(option) || (!lists(own, name) && !lists(any_mount, option)))
            refuse_option("mount_options", option, plan.type, fmt::format("{} {}", own, any_mount));
        options.emplace_back(option);
    }
    return options;
}

}  // namespace fsshare
