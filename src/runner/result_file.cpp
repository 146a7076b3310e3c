#include "fsshare/runner/result_file.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/runner/result_format.hpp"

namespace fsshare {
namespace {

constexpr Bytes longest_line = 32_MiB;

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

}  // namespace

ResultWriter::ResultWriter(File file, const ResultHeader& header) : file_(std::move(file)) {
    const std::string line = line_of(header);
    result_.header = parse_header(line);
    file_.write(line);
    file_.sync();
}

void ResultWriter::add(const TrialRecord& trial) {
    store(line_of(trial));
    if (!failure_) ++stored_trials_;
}

void ResultWriter::add(const Inspection& inspection) {
    store(line_of(inspection));
}

void ResultWriter::add(const Ending& ending) {
    store(line_of(ending));
}

void ResultWriter::store(const std::string& line) {
    add_record(result_, line);
    if (failure_) return;  // whatever followed a torn line would be lost with it
    try {
        file_.write(line);
        file_.sync_data();
    } catch (const SystemError& error) {
        failure_ = error.what();
    }
}

Result read_result(Input& input) {
    Result result;
    result.header = read_header(input);
    for (std::size_t number = 2; const auto line = input.next_line(longest_line); ++number) {
        try {
            if (!trimmed(*line).empty()) add_record(result, *line);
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
