#pragma once

#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// A stored document, read from start to end so that it may be a pipe.
class Input {
public:
    enum class Rewinding : bool { never, once };

    /// Throws InputError if it cannot be opened or read.
    explicit Input(const std::string& path, Rewinding rewinding = Rewinding::never);

    [[nodiscard]] const std::string& name() const { return file_.name(); }

    /// Starts again from the beginning. A pipe can do that only once, from a copy of what was taken.
    void rewind();
    /// How much of a pipe is held for that.
    [[nodiscard]] Bytes copied() const { return {copy_ ? copy_->size() : 0}; }
    /// Whether nothing was there to read. Only before anything is taken.
    [[nodiscard]] bool is_empty() const { return buffer_.empty(); }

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
    /// All that was read from a pipe that will be rewound.
    std::optional<std::string> copy_;
};

/// Lets a parser read the rest of an input as a stream.
class InputBuffer final : public std::streambuf {
public:
    explicit InputBuffer(Input& input) : input_(input) {}

private:
    int_type underflow() override {
        chunk_ = input_.next_chunk();
        setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
        return chunk_.empty() ? traits_type::eof() : traits_type::to_int_type(chunk_.front());
    }

    Input& input_;
    std::string chunk_;
};

}  // namespace fsshare
