#pragma once

#include "fsshare/os/input.hpp"
#include "fsshare/result/result.hpp"

namespace fsshare {

/// Stores a result line by line, each on stable storage before the next trial starts.
class ResultWriter {
public:
    /// Holds the result in memory only, for want of a file if there is a `failure`.
    explicit ResultWriter(const ResultHeader& header, std::optional<std::string> failure = {});
    /// Takes a new, empty file. Throws SystemError if the header cannot be stored.
    ResultWriter(File file, const ResultHeader& header);
    /// Takes a file that holds `earlier`, open for reading and appending.
    ResultWriter(File file, Result earlier);

    /// Opens the next execution, and returns it with its number and its seed. That is derived from the
    /// result's, unless another was asked for.
    ExecutionStart begin(ExecutionStart beginning, std::optional<std::uint64_t> asked_seed = {});
    /// A line that cannot be stored does not end the run, as its figures can still be printed.
    void add(const std::string& line);

    [[nodiscard]] std::string path() const { return file_ ? file_->name() : ""; }
    [[nodiscard]] std::size_t stored_trials() const { return stored_trials_; }
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
    /// Parsed back from the lines, so that `run` and `report` cannot disagree.
    [[nodiscard]] const Result& result() const { return result_; }

private:
    void store(std::string_view bytes);

    std::optional<File> file_;
    Result result_;
    std::size_t stored_trials_ = 0;
    bool in_open_line_ = false;
    bool after_torn_line_ = false;
    std::optional<std::string> failure_;
};

/// Reads the first line alone. Throws InputError.
[[nodiscard]] ResultHeader read_header(Input& input);
/// Throws InputError if there is no usable header. Other unreadable lines are left out and listed.
[[nodiscard]] Result read_result(Input& input);

}  // namespace fsshare
