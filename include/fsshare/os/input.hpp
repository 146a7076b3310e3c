#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// A stored document, read once from start to end so that it may be a pipe.
class Input {
public:
    /// Throws InputError if it cannot be opened or read.
    explicit Input(const std::string& path);

    [[nodiscard]] const std::string& name() const { return file_.name(); }

    /// The first few KiB, to tell the format by. Only before anything is taken.
    [[nodiscard]] std::string_view head() const { return buffer_; }

    /// The next line, with its newline if it has one; valid until the next call.
    /// Throws InputError for a line longer than `limit`.
    [[nodiscard]] std::optional<std::string_view> next_line(Bytes limit);

    /// Empty at the end.
    [[nodiscard]] std::string next_chunk();

private:
    /// False at the end.
    bool read_more();

    File file_;
    std::string buffer_;
    std::size_t start_ = 0;
};

}  // namespace fsshare
