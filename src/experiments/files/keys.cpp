#include "fsshare/experiments/files/workload.hpp"

namespace fsshare::files {
namespace {

// Together they keep the bytes of one set below 2^63.
constexpr std::int64_t max_files = 65'536;
constexpr std::int64_t max_file_size = std::int64_t{64} << 40U;
// Linux moves less than 2 GiB in one call.
constexpr std::int64_t max_io_size = std::int64_t{1} << 30U;

Key size_key(std::string_view name, std::string_view initial, std::string_view help,
             std::int64_t most = max_file_size) {
    return {.name = name, .type = KeyType::size, .help = help, .initial = initial, .least = 1, .most = most};
}

Key block_key(std::string_view name, std::string_view help) {
    Key key = size_key(name, {}, help);
    key.follows = "block_size";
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
    static const Schema files{
        .kind = "files",
        .keys =
            {
                {.name = "files",
                 .type = KeyType::count,
                 .help = "How many files",
                 .initial = "4",
                 .least = 1,
                 .most = max_files},
                size_key("file_size", "64MiB", "Size of each file"),
                word_key("write", {"separate", "interleaved"},
                         "One file after another, or a block to each in turn"),
                word_key("read", {"separate", "interleaved"}, "The same, for reading"),
                size_key("block_size", "32KiB", "Bytes of one turn; a file's last block may be short"),
                block_key("write_block", "The block size for writing alone"),
                block_key("read_block", "The block size for reading alone"),
                size_key("io_size", "32KiB", "Bytes of one call; a block is cut into calls of at most this",
                         max_io_size),
                word_key("read_access", {"sequential", "random"},
                         "Random draws as many blocks as the file has, with replacement"),
                word_key("sync", {"none", "o_sync", "o_dsync", "fdatasync"},
                         "A flag for opening, or a flush after each block", "o_sync"),
                word_key("cache", {"evict", "drop", "warm"},
                         "Before a read: evict the test files, drop all caches, or keep the files cached"),
            },
        .measures = {measure::read, measure::write, measure::write_calls}};
    return files;
}

}  // namespace fsshare::files
