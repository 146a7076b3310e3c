#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// Reads a file or a pipe line by line, in bounded memory.
class LineReader {
public:
    LineReader(File file, Bytes longest_line) : file_(std::move(file)), longest_line_(longest_line) {}

    /// The next line, with its newline if it has one; valid until the next call.
    /// Throws InputError for a line that is too long.
    [[nodiscard]] std::optional<std::string_view> next();

private:
    File file_;
    Bytes longest_line_;
    std::string buffer_;
    std::size_t start_ = 0;
};

}  // namespace fsshare
