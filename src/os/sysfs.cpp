#include "fsshare/os/sysfs.hpp"

#include <algorithm>
#include <charconv>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare {
namespace {

std::optional<std::uint64_t> leading_number(std::string_view text) {
    std::uint64_t number = 0;
    if (std::from_chars(text.begin(), text.end(), number).ec != std::errc{}) return std::nullopt;
    return number;
}

}  // namespace

std::optional<std::string> read_attribute(const std::string& path) {
    try {
        return std::string(trimmed(File::open(path, O_RDONLY).read_all(64_KiB)));
    } catch (const SystemError& error) {
        if (is_out_of_descriptors(error.number())) throw;
        return std::nullopt;
    }
}

std::optional<std::uint64_t> read_number(const std::string& path) {
    return leading_number(read_attribute(path).value_or(""));
}

std::optional<std::string> read_choice(const std::string& path) {
    auto all = read_attribute(path);
    if (!all || all->find('[') == std::string::npos) return all;
    const std::size_t start = all->find('[') + 1;
    return all->substr(start, all->find(']') - start);
}

CpuList read_cpu_list(const std::string& path) {
    try {
        return parse_cpu_list(read_attribute(path).value_or(""));
    } catch (const InputError&) {
        return {};
    }
}

std::vector<std::uint64_t> read_numbers(const std::string& path) {
    const std::string row = read_attribute(path).value_or("");
    std::vector<std::uint64_t> numbers;
    for (const std::string_view word : split(row, ' ')) {
        if (const auto number = leading_number(word)) numbers.push_back(*number);
    }
    return numbers;
}

std::optional<std::string> read_named_text(const std::string& path, std::string_view name) {
    const std::string content = read_attribute(path).value_or("");
    for (const std::string_view line : split(content, '\n')) {
        const std::size_t colon = line.find(':');
        if (colon != std::string_view::npos && trimmed(line.substr(0, colon)) == name) {
            return std::string(trimmed(line.substr(colon + 1)));
        }
    }
    return std::nullopt;
}

std::optional<std::uint64_t> read_named_number(const std::string& path, std::string_view name) {
    return leading_number(read_named_text(path, name).value_or(""));
}

std::vector<std::string> linked_entries(const std::string& directory) {
    std::vector<std::string> paths;
    try {
        const File listing = File::open(directory, O_RDONLY | O_DIRECTORY);
        for (const std::string& entry : listing.entries("")) {
            if (auto path = real_path(listing.path_of(entry))) paths.push_back(std::move(*path));
        }
    } catch (const SystemError& error) {
        if (is_out_of_descriptors(error.number())) throw;
        return {};
    }
    std::ranges::sort(paths);
    return paths;
}

}  // namespace fsshare
