#include "fsshare/experiments/cpu_cache/caches.hpp"
#include "fsshare/experiments/cpu_cache/experiment.hpp"
#include "fsshare/experiments/cpu_cache/memory.hpp"

namespace fsshare::cpu_cache {
namespace {

constexpr std::int64_t most_bytes = std::int64_t{1} << 34U;

Key size_key(std::string_view name, std::string_view help, std::string_view initial, std::int64_t least) {
    return {.name = name,
            .type = KeyType::size,
            .help = help,
            .initial = initial,
            .least = least,
            .most = most_bytes,
            .named_size = size_from_caches};
}

Key word_key(std::string_view name, std::string_view help, std::string_view initial,
             std::vector<std::string> words) {
    return {.name = name, .type = KeyType::word, .help = help, .initial = initial, .words = std::move(words)};
}

}  // namespace

const Schema& schema() {
    constexpr std::string_view planned =
        "task working_set stride pattern in_place dictionary_bits input pages trash trash_size trash_every "
        "neighbours";
    static const Schema declared{
        .kind = "cpu_cache",
        .keys = planned_by_kind(
            planned,
            {{.name = "task",
              .type = KeyType::word,
              .help = "What is timed",
              .initial = "chase",
              .words = {"chase", "jumps", "fft", "fftw", "lzw", "syscall", "empty"},
              .always_shown = true},
             size_key("working_set", "The chain's memory, the transform's data, or the text's length",
                      "256KiB", 64),
             size_key("stride", "Bytes from one slot of a chain to the next", "line", 8),
             word_key("pattern", "The order of a chain's slots", "random", {"random", "linear"}),
             {.name = "in_place",
              .type = KeyType::flag,
              .help = "Whether a transform overwrites its input",
              .initial = "true"},
             {.name = "dictionary_bits",
              .type = KeyType::count,
              .help = "The size of LZW's dictionary, from 9 to 16",
              .initial = "12",
              .least = 9,
              .most = 16},
             {.name = "input",
              .type = KeyType::text,
              .help = "A file whose start LZW compresses instead of generated text"},
             word_key("pages", "Where the task's memory lies", "default", placement_names()),
             word_key("trash", "What evicts the caches before each invocation, untimed", "none",
                      {"none", "data", "code", "file"}),
             size_key("trash_size", "Bytes that trashing touches", "2MiB", 64),
             {.name = "trash_every",
              .type = KeyType::count,
              .help = "For LZW: trash after every so many 8 KiB of input",
              .initial = "1",
              .least = 1,
              .most = 1 << 20},
             {.name = "neighbours",
              .type = KeyType::count,
              .help = "Threads that trash from other cores meanwhile",
              .initial = "0",
              .most = 1024}}),
        .measures = {"time"}};
    return declared;
}

}  // namespace fsshare::cpu_cache
