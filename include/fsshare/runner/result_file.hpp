#pragma once

#include <optional>
#include <string>

#include "fsshare/os/input.hpp"
#include "fsshare/runner/result.hpp"

namespace fsshare {

/// Stores a result line by line, each on stable storage before the next trial starts.
class ResultWriter {
public:
    /// Takes a new, empty file. Throws SystemError if the header cannot be stored.
    ResultWriter(File file, const ResultHeader& header);

    /// A line that cannot be stored does not end the run, as its figures can still be printed.
    void add(const TrialRecord& trial);
    void add(const Inspection& inspection);
    void add(const Ending& ending);

    [[nodiscard]] const std::string& path() const { return file_.name(); }
    [[nodiscard]] std::size_t stored_trials() const { return stored_trials_; }
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

    /// Parsed back from the lines, so that `run` and `report` cannot disagree.
    [[nodiscard]] const Result& result() const { return result_; }

private:
    void store(const std::string& line);

    File file_;
    Result result_;
    std::size_t stored_trials_ = 0;
    std::optional<std::string> failure_;
};

/// Throws InputError if there is no usable header. Other unreadable lines are left out and listed.
[[nodiscard]] Result read_result(Input& input);

}  // namespace fsshare
