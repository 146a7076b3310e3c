#include "fsshare/experiments/files/workload.hpp"

#include "fsshare/experiments/volumes/keys.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

// Together they keep the bytes of one set below 2^63.
constexpr std::int64_t max_files = 65'536;
constexpr std::int64_t max_file_size = std::int64_t{64} << 40U;
// Linux moves less than 2 GiB in one call.
constexpr std::int64_t max_io_size = std::int64_t{1} << 30U;
constexpr std::int64_t max_depth = 32'768;
constexpr std::int64_t max_clients = 16'384;
constexpr std::int64_t max_background_threads = 1024;
constexpr std::int64_t max_extent_hint = std::int64_t{2} << 30U;

Key size_key(std::string_view name, std::string_view initial, std::string_view help,
             std::int64_t most = max_file_size) {
    return {.name = name, .type = KeyType::size, .help = help, .initial = initial, .least = 1, .most = most};
}

bool reads_two_layouts(const Workload& baseline, const Workload& variant, std::string_view measured) {
    return measured == measure::read && work_of(baseline, measured).setup != work_of(variant, measured).setup;
}

Key always_shown(Key key) {
    key.always_shown = true;
    return key;
}

/// Those without a default follow `block_size`, which does nothing else.
Key block_key(std::string_view name, std::string_view help, std::string_view initial = {}) {
    Key key = size_key(name, initial, help);
    key.is_block_size = true;
    key.is_only_followed = !initial.empty();
    if (initial.empty()) key.follows = "block_size";
    return key;
}

Key optional_size_key(std::string_view name, std::string_view help, std::int64_t most = max_file_size) {
    Key key = size_key(name, "none", help, most);
    key.words = {"none"};
    return key;
}

Key count_key(std::string_view name, std::string_view help, std::int64_t most) {
    return {.name = name, .type = KeyType::count, .help = help, .initial = "0", .most = most};
}

Key preallocate_key() {
    Key key = optional_size_key("preallocate",
                                "Allocate each file whole, or in steps of this size, inside the timing");
    key.words.emplace_back("all");
    key.word_for_true = "all";
    return key;
}

/// The first word is the default.
Key word_key(std::string_view name, std::initializer_list<const char*> words, std::string_view help,
             std::string_view word_for_true = {}) {
    return {.name = name,
            .type = KeyType::word,
            .help = help,
            .initial = *words.begin(),
            .words = {words.begin(), words.end()},
            .word_for_true = word_for_true};
}

}  // namespace

const Schema& schema() {
    constexpr std::string_view planned =
        "files file_size write read block_size write_block read_block io_size write_access read_access sync "
        "cache direct engine depth preallocate extent_hint directories advice prefetch verify "
        "background_writers background_readers background_rate clients start shared_file read_by";
    static const Schema files{
        .kind = "files",
        .keys = planned_by_kind(
            planned,
            joined(
                {{{.name = "files",
                   .type = KeyType::count,
                   .help = "How many files",
                   .initial = "4",
                   .least = 1,
                   .most = max_files,
                   .always_shown = true},
                  always_shown(size_key("file_size", "64MiB", "Size of each file")),
                  word_key("write", {"separate", "interleaved", "parallel"},
                           "One file after another, a block to each in turn, or a thread for each"),
                  word_key("read", {"separate", "interleaved", "parallel"}, "The same, for reading"),
                  always_shown(block_key("block_size", "Bytes of one turn; a file's last block may be short",
                                         "32KiB")),
                  block_key("write_block", "The block size for writing alone"),
                  block_key("read_block", "The block size for reading alone"),
                  size_key("io_size", "32KiB", "Bytes of one call; a block is cut into calls of at most this",
                           max_io_size),
                  word_key("write_access", {"sequential", "shuffled"},
                           "Shuffled takes each block once, in a random order"),
                  word_key("read_access", {"sequential", "shuffled", "random"},
                           "Random draws as many blocks as the file has, with replacement"),
                  word_key("sync", {"none", "o_sync", "o_dsync", "fdatasync"},
                           "A flag for opening, or a flush after each block", "o_sync"),
                  word_key("cache", {"evict", "drop", "warm"},
                           "Before a read: evict the test files, drop all caches, or keep the files cached"),
                  word_key("direct", {"none", "write", "read", "both"}, "Which phases use O_DIRECT", "both"),
                  word_key("engine", {"sync", "io_uring"},
                           "How calls are issued, in both phases; sync is pread and pwrite"),
                  {.name = "depth",
                   .type = KeyType::count,
                   .help = "Calls in flight in each thread",
                   .initial = "1",
                   .least = 1,
                   .most = max_depth},
                  preallocate_key(),
                  optional_size_key("extent_hint", "XFS extent size hint", max_extent_hint),
                  word_key("directories", {"shared", "per_file"},
                           "One directory for all files, or one for each"),
                  word_key("advice", {"normal", "sequential", "random"},
                           "What a reader tells the kernel to expect"),
                  optional_size_key("prefetch",
                                    "A window that each reader requests at once, inside the timing"),
                  {.name = "verify",
                   .type = KeyType::flag,
                   .help = "Check every byte read against what was written",
                   .initial = "false"}},
                 volumes::keys(),

                 {count_key("background_writers", "Threads that write files of their own meanwhile, untimed",
                            max_background_threads),
                  count_key("background_readers", "Threads that read files of their own meanwhile, untimed",
                            max_background_threads),
                  {.name = "background_rate",
                   .type = KeyType::size,
                   .help = "Bytes a second for each of those threads",
                   .initial = "unlimited",
                   .least = 1,
                   .most = max_file_size,
                   .words = {"unlimited"},
                   .is_rate = true},
                  {.name = "clients",
                   .type = KeyType::count,
                   .help = "How many ranks of fsshare-mpi take part",
                   .initial = "all",
                   .least = 1,
                   .most = max_clients,
                   .words = {"all"}},
                  word_key("start", {"together", "in_turn"},
                           "All clients at one moment, or one after another"),
                  word_key(
                      "shared_file", {"none", "segmented", "strided"},
                      "Files of their own, a stretch of each file for each client, or their blocks in turn"),
                  word_key("read_by", {"other", "writer"},
                           "Whether a client reads what another wrote, or its own data")}})),
        .measures = {measure::read, measure::write, measure::write_calls},
        .title_for = title_for,
        .uses_two_setups = reads_two_layouts};
    return files;
}

}  // namespace fsshare::files
