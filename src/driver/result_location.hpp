#pragma once

#include <optional>
#include <string>

#include "fsshare/driver/run_request.hpp"
#include "fsshare/result/result_file.hpp"

namespace fsshare {

/// Where one directory's result goes, and under what label.
struct ResultLocation {
    /// Without a path, the result gets a new file in the folder.
    std::optional<std::string> path;
    /// It is created if it is missing.
    std::optional<std::string> folder;
    std::optional<std::string> label;
    bool append = false;
};

/// With several directories, `--out` is a folder and their labels are made to differ. Throws InputError.
[[nodiscard]] std::vector<ResultLocation> locations_for(const RunRequest& request,
                                                        const std::string& scenario,
                                                        const std::vector<Host>& hosts);

/// Throws InputError if no result could be started there. Changes nothing.
void check_location(const ResultLocation& location);

/// Where no file can be made, the result is held in memory, so that its figures can be printed.
/// Never replaces a file; throws InputError.
[[nodiscard]] ResultWriter start_result(const ResultLocation& location, const ResultHeader& header);

/// For `--append`: opens the result if there is one, and sets `notes` to what the new execution should carry.
/// Changes nothing; throws InputError.
[[nodiscard]] std::optional<ResultWriter> resume_result(const ResultLocation& location,
                                                        const ResultHeader& header, std::vector<Note>& notes);

}  // namespace fsshare
