#include "output_pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"

namespace fsshare::commands {
namespace {

constexpr unsigned reads_of_a_full_pipe = 4;

std::pair<File, File> pipe_of(Bytes capacity) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError(errno, "cannot make a pipe");
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    ::fcntl(ends[0], F_SETPIPE_SZ, static_cast<int>(capacity.count));
    return {File(ends[0], "the output"), File(ends[1], "the output")};
}

constexpr std::size_t kept_at_each_end = (4_MiB).count;

/// A line that was cut would give a part of a number.
void cut_out_the_middle(std::string& text) {
    const std::size_t from = std::min(text.rfind('\n', kept_at_each_end), kept_at_each_end);
    const std::size_t line = text.rfind('\n', text.size() - kept_at_each_end);
    const std::size_t to =
        line != std::string::npos && line > 2 * kept_at_each_end ? line : text.size() - kept_at_each_end;
    text.replace(from, to - from, "\n");
}

}  // namespace

void Tail::add(std::string_view more) {
    more.remove_prefix(more.size() - std::min(more.size(), bytes_.size()));
    const std::size_t kept = std::min(size_, bytes_.size() - more.size());
    std::shift_left(bytes_.begin(), bytes_.begin() + size_, static_cast<std::ptrdiff_t>(size_ - kept));
    std::ranges::copy(more, bytes_.begin() + kept);
    size_ = kept + more.size();
}

std::string_view Tail::text() const {
    constexpr std::size_t longest_remnant = 3;
    const std::string_view all(bytes_.data(), size_);
    return size_ < bytes_.size() ? all : all.substr(start_of_character(all, longest_remnant));
}

OutputPipe::OutputPipe(Tail& tail, Bytes capacity, bool keeps_transcript)
    : tail_(tail),
      ends_(pipe_of(capacity)),
      buffer_(capacity.count / reads_of_a_full_pipe),
      keeps_transcript_(keeps_transcript) {}

bool OutputPipe::take_some() {
    const ssize_t size = ::read(reading_end(), buffer_.data(), buffer_.size());
    if (size <= 0) return false;
    const std::string_view taken(buffer_.data(), static_cast<std::size_t>(size));
    tail_.add(taken);
    if (keeps_transcript_) transcript_ += taken;
    if (transcript_.size() > 4 * kept_at_each_end) cut_out_the_middle(transcript_);
    return true;
}

void OutputPipe::take_rest() {
    for (unsigned left = reads_of_a_full_pipe; left > 0 && take_some(); --left) {
    }
}

}  // namespace fsshare::commands
