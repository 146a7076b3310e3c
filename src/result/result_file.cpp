#include "fsshare/result/result_file.hpp"

#include <fmt/format.h>

#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include "fsshare/base/error.hpp"
#include "fsshare/base/json_reader.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {
namespace {

constexpr Bytes longest_line = 32_MiB;

/// A line that was the last when an execution was appended is torn, not damaged.
void excuse_torn_line(Result& result, std::size_t number) {
    if (!result.executions.rbegin()->second.beginning.after_torn_line) return;
    if (result.damaged_lines.empty() || result.damaged_lines.back() != number) return;
    result.damaged_lines.pop_back();
    result.torn = true;
}

}  // namespace

ResultWriter::ResultWriter(const ResultHeader& header, std::optional<std::string> failure)
    : failure_(std::move(failure)) {
    result_.header = parse_header(line_of(header));
}

ResultWriter::ResultWriter(File file, const ResultHeader& header) : ResultWriter(header) {
    file.write(line_of(header));
    file.sync();
    file_ = std::move(file);
}

ResultWriter::ResultWriter(File file, Result earlier)
    : result_(std::move(earlier)), stored_trials_(result_.trials.size()) {
    char last = '\n';
    in_open_line_ = ::pread(file.descriptor(), &last, 1, file.status().st_size - 1) == 1 && last != '\n';
    after_torn_line_ = in_open_line_ && result_.torn;
    file_ = std::move(file);
}

ExecutionStart ResultWriter::begin(ExecutionStart beginning, std::optional<std::uint64_t> asked_seed) {
    const std::uint64_t first_seed = result_.header.scenario.seed;
    beginning.execution = result_.executions.empty() ? 0 : result_.executions.rbegin()->first + 1;
    // Short enough to type, like a drawn one.
    beginning.seed =
        beginning.execution == 0 ? first_seed : (Seed(~first_seed) / beginning.execution).bits() >> 32U;
    if (asked_seed && *asked_seed != first_seed) beginning.seed = *asked_seed;
    beginning.after_torn_line = std::exchange(after_torn_line_, false);
    const std::string line = line_of(beginning);
    add_record(result_, line);
    store(std::exchange(in_open_line_, false) ? "\n" + line : line);
    return beginning;
}

void ResultWriter::add(const std::string& line) {
    add_record(result_, line);
    store(line);
    if (!failure_) stored_trials_ = result_.trials.size();
}

void ResultWriter::store(std::string_view bytes) {
    if (!file_ || failure_) return;  // whatever followed a torn line would be lost with it
    try {
        file_->write(bytes);
        file_->sync_data();
        if (file_->status().st_nlink > 0) return;
        stored_trials_ = 0;
        failure_ = file_->name() + " was removed during the run";
    } catch (const SystemError& error) {
        failure_ = error.what();
    }
}

ResultHeader read_header(Input& input) {
    const auto line = input.next_line(longest_line);
    try {
        if (!line) throw InputError("it is empty");
        return parse_header(*line);
    } catch (const InputError& error) {
        throw InputError(
            fmt::format("cannot read {} as the result file of a run: {}", input.name(), error.what()));
    }
}

Result read_result(Input& input) {
    Result result;
    result.header = read_header(input);
    for (std::size_t number = 2; const auto line = input.next_line(longest_line); ++number) {
        try {
            const std::size_t executions = result.executions.size();
            if (!trimmed(*line).empty()) add_record(result, *line);
            if (result.executions.size() > executions) excuse_torn_line(result, number - 1);
        } catch (const LimitError& error) {
            throw InputError(
                fmt::format("cannot read line {} of {}: {}", number, input.name(), error.what()));
        } catch (const InputError&) {
            if (line->ends_with('\n')) {
                result.damaged_lines.push_back(number);
            } else {
                result.torn = true;
            }
        }
    }
    return result;
}

}  // namespace fsshare
