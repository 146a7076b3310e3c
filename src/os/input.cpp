#include "fsshare/os/input.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {

Input::Input(const std::string& path, Rewinding rewinding)
    : file_(blaming_input([&] { return File::open(path, O_RDONLY); })) {
    if (rewinding == Rewinding::once && !S_ISREG(file_.status().st_mode)) copy_.emplace();
    blaming_input([this] { return read_more(); });
}

void Input::rewind() {
    if (!copy_ && ::lseek(file_.descriptor(), 0, SEEK_SET) != 0)
        throw SystemError(errno, "cannot read " + name() + " again");
    buffer_ = std::exchange(copy_, std::nullopt).value_or("");
    start_ = 0;
}

bool Input::read_more() {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t held = buffer_.size();
    buffer_.resize(held + (64_KiB).count);
    buffer_.resize(held + file_.read(std::span(buffer_).subspan(held)));
    if (copy_) copy_->append(buffer_, held);
    return buffer_.size() > held;
}

std::optional<std::string_view> Input::next_line(Bytes limit) {
    std::size_t end = buffer_.find('\n', start_);
    while (end == std::string::npos) {
        const std::size_t held = buffer_.size() - start_;
        if (held > limit.count) {
            throw InputError(
                fmt::format("{} has a line longer than the limit of {}", name(), exact_size(limit)));
        }
        const bool more = read_more();
        if (buffer_.empty()) return std::nullopt;
        end = more ? buffer_.find('\n', held) : held - 1;
    }
    const std::string_view line = std::string_view(buffer_).substr(start_, end + 1 - start_);
    start_ = end + 1;
    return line;
}

std::string Input::next_chunk() {
    if (start_ == buffer_.size()) read_more();
    return std::exchange(buffer_, {}).substr(std::exchange(start_, 0));
}

}  // namespace fsshare
