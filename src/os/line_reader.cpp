#include "fsshare/os/line_reader.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {

std::optional<std::string_view> LineReader::next() {
    constexpr std::size_t chunk = (64_KiB).count;
    std::size_t end = buffer_.find('\n', start_);
    while (end == std::string::npos) {
        buffer_.erase(0, start_);
        start_ = 0;
        const std::size_t held = buffer_.size();
        if (held > longest_line_.count) {
            throw InputError(fmt::format("{} has a line longer than the limit of {}", file_.name(),
                                         exact_size(longest_line_)));
        }
        buffer_.resize(held + chunk);
        buffer_.resize(held + file_.read(std::span(buffer_).subspan(held)));
        if (buffer_.empty()) return std::nullopt;
        end = buffer_.size() == held ? held - 1 : buffer_.find('\n', held);
    }
    const std::string_view line = std::string_view(buffer_).substr(start_, end + 1 - start_);
    start_ = end + 1;
    return line;
}

}  // namespace fsshare
