#pragma once

#include <optional>
#include <string>

#include "commands.hpp"
#include "fsshare/runner/result_file.hpp"

namespace fsshare::cli {

/// Throws InputError if the `--out` file exists, or its directory cannot be written.
void check_new_file(const std::string& path, bool could_append = false);

/// Where one directory's result goes, and under what label.
struct ResultPlace {
    /// Without one, a new file in the folder.
    std::optional<std::string> path;
    /// Made if it is missing.
    std::optional<std::string> folder;
    std::optional<std::string> label;
    bool append = false;
};

/// With several directories, `--out` is a folder and their labels are made to differ. Throws InputError.
[[nodiscard]] std::vector<ResultPlace> places_for(const RunCommand& options, const std::string& scenario,
                                                  const std::vector<Host>& hosts);

/// Throws InputError if no result could be started there. Changes nothing.
void check_place(const ResultPlace& place);

/// Where no file can be made, the result is held in memory, so that its figures can be printed.
/// Never replaces a file; throws InputError.
[[nodiscard]] ResultWriter start_result(const ResultPlace& place, ResultHeader header);

/// For `--append`: opens the result if there is one, and sets `notes` to what the new execution should carry.
/// Changes nothing; throws InputError.
[[nodiscard]] std::optional<ResultWriter> resume_result(const ResultPlace& place, const ResultHeader& header,
                                                        std::vector<Note>& notes);

}  // namespace fsshare::cli
