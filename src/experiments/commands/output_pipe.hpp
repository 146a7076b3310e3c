#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/base/units.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare::commands {

/// The last bytes of a stream. It holds no pointer, so that it can be sent to another process.
class Tail {
public:
    void add(std::string_view more);
    /// It starts with a whole character.
    [[nodiscard]] std::string_view text() const;

private:
    std::array<char, 1024> bytes_{};
    std::size_t size_ = 0;
};

/// Output goes through a pipe, because tar, grep and others skip their work when they see /dev/null.
class OutputPipe {
public:
    OutputPipe(Tail& tail, Bytes capacity, bool keeps_transcript);

    [[nodiscard]] int reading_end() const { return ends_.first.descriptor(); }
    [[nodiscard]] int writing_end() const { return ends_.second.descriptor(); }

    /// Moves up to a quarter of the capacity into the tail, without waiting. False if there was nothing.
    bool take_some();
    /// Takes what the pipe holds, and ends even if a process still writes to it.
    void take_rest();

    /// The first and the last 4 MiB at least, in whole lines.
    [[nodiscard]] const std::string& transcript() const { return transcript_; }

private:
    Tail& tail_;
    std::pair<File, File> ends_;
    std::vector<char> buffer_;
    bool keeps_transcript_;
    std::string transcript_;
};

}  // namespace fsshare::commands
