#include "result_location.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sys/file.h>
#include <algorithm>
#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/new_file.hpp"
#include "fsshare/result/append.hpp"

namespace fsshare {
namespace {

constexpr const char* default_folder = "fsshare-results";

/// False if another run holds the file. A file system without locks cannot tell.
bool lock(const File& file) {
    return ::flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

File create(const std::string& path) {
    File file = File::open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0666);
    // Another run that locked it first finds it empty and gives up, so this wait is short.
    ::flock(file.descriptor(), LOCK_EX);
    return file;
}

ResultWriter reopen(const std::optional<std::string>& label, const std::string& path,
                    const ResultHeader& header, std::vector<Note>& notes) {
    File file = blaming_input([&] { return File::open(path, O_RDWR | O_APPEND); });
    if (!lock(file)) throw InputError("another run is writing to it; wait for that to end");
    Input input(path);
    Result earlier = read_result(input);
    if (label && readable(*label) != earlier.header.label) {
        throw InputError(fmt::format("its label is {}", in_quotes(earlier.header.label)));
    }
    notes = check_appendable(earlier.header, header);
    if (const auto check = kind_of(header.scenario).check_appendable) check(earlier.header, header);
    notes.insert(notes.end(), header.notes.begin(), header.notes.end());
    return {std::move(file), std::move(earlier)};
}

std::vector<std::string> distinct_labels(const std::vector<Host>& hosts) {
    std::vector<std::string> labels;
    for (const Host& host : hosts) {
        const std::string label = default_label(host);
        const bool alike = std::ranges::count(hosts, label, default_label) > 1;
        labels.push_back(alike ? fmt::format("{}-{}", label, labels.size() + 1) : label);
    }
    return labels;
}

File create_in(const std::string& folder, const ResultHeader& header) {
    std::string time = header.started;
    std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
    const std::string stem = fmt::format("{}/{}-{}-{}", folder, file_name_part(header.scenario.name),
                                         file_name_part(header.label), time);
    for (int attempt = 1;; ++attempt) {
        try {
            return create(attempt == 1 ? stem + ".jsonl" : fmt::format("{}-{}.jsonl", stem, attempt));
        } catch (const SystemError& error) {
            if (error.number() != EEXIST) throw;
        }
    }
}

}  // namespace

std::vector<ResultLocation> locations_for(const RunRequest& request, const std::string& scenario,
                                          const std::vector<Host>& hosts) {
    if (!request.labels.empty() && request.labels.size() != hosts.size()) {
        throw InputError(fmt::format("there {} {} for {}; give one for each --dir, or none",
                                     request.labels.size() == 1 ? "is" : "are",
                                     counted(request.labels.size(), "label"), counted(hosts.size(), "disk")));
    }
    const std::vector<std::string> labels = request.labels.empty() ? distinct_labels(hosts) : request.labels;
    std::vector<ResultLocation> locations;
    for (const std::string& label : labels) {
        ResultLocation location{.path = request.out, .folder = {}, .label = {}, .append = request.append};
        if (hosts.size() > 1 || !request.labels.empty()) location.label = label;
        if (!request.out) location.folder = default_folder;
        if (request.out && hosts.size() > 1) {
            location.folder = request.out;
            // Without the time, so that --append finds it again.
            const std::string stem =
                fmt::format("{}/{}-{}", *request.out, file_name_part(scenario), file_name_part(label));
            const bool taken = std::ranges::count(locations, stem + ".jsonl", &ResultLocation::path) > 0;
            location.path = taken ? fmt::format("{}.{}.jsonl", stem, locations.size() + 1) : stem + ".jsonl";
        }
        locations.push_back(std::move(location));
    }
    return locations;
}

void check_location(const ResultLocation& location) {
    if (!location.path) return;
    struct stat status{};
    if (location.folder && ::stat(location.folder->c_str(), &status) != 0) {
        const std::string& folder = *location.folder;
        check_new_file(folder.substr(0, folder.find_last_not_of('/') + 1));
    } else if (location.folder && !S_ISDIR(status.st_mode)) {
        throw InputError(
            fmt::format("{} is no folder, and with several --dir, --out names one", *location.folder));
    } else if (!location.append || ::stat(location.path->c_str(), &status) != 0) {
        check_new_file(*location.path, true);
    }
}

ResultWriter start_result(const ResultLocation& location, const ResultHeader& header) {
    std::string created;
    try {
        if (location.folder && ::mkdir(location.folder->c_str(), 0777) != 0 && errno != EEXIST) {
            const int number = errno;
            throw SystemError(number, "cannot create " + *location.folder + "/");
        }
        File file = location.path ? create(*location.path) : create_in(location.folder.value_or("."), header);
        created = file.name();
        return {std::move(file), header};
    } catch (const SystemError& error) {
        if (!created.empty()) ::unlink(created.c_str());
        const std::string cause = fmt::format("{}; choose another place with --out", error.what());
        if (error.number() == EEXIST) throw InputError(cause);
        return ResultWriter(header, cause);
    }
}

std::optional<ResultWriter> resume_result(const ResultLocation& location, const ResultHeader& header,
                                          std::vector<Note>& notes) {
    struct stat status{};
    if (!location.append || !location.path || ::stat(location.path->c_str(), &status) != 0)
        return std::nullopt;
    try {
        if (!S_ISREG(status.st_mode)) throw InputError("it is not a regular file");
        return reopen(location.label, *location.path, header, notes);
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot append to {}: {}", *location.path, error.what()));
    }
}

}  // namespace fsshare
