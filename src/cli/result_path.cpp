#include "result_path.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sys/file.h>
#include <algorithm>
#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/runner/append.hpp"

namespace fsshare::cli {
namespace {

constexpr const char* default_folder = "fsshare-results";

/// False if another run holds the file. A file system without locks cannot tell.
bool lock(const File& file) {
    return ::flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

File create(const std::string& path) {
    File file = File::open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0666);
    // Whoever got there first finds it empty, and lets go.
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

void check_new_file(const std::string& path, bool could_append) {
    if (path == "-") throw InputError("--out takes a file name; for standard output, use --format json");
    struct stat status{};
    if (::lstat(path.c_str(), &status) == 0) {
        throw InputError(path + " exists, and fsshare never replaces anything; choose a new name with --out" +
                         (could_append ? ", or add to a result with --append" : ""));
    }
    const std::string directory = path.substr(0, path.rfind('/') + 1) + ".";
    if (errno != ENOENT || path.empty() || ::faccessat(AT_FDCWD, directory.c_str(), W_OK, AT_EACCESS) != 0) {
        const int number = errno;
        throw InputError(fmt::format("cannot create {}: {}; choose another place with --out", in_quotes(path),
                                     error_text(number)));
    }
}

std::vector<ResultPlace> places_for(const RunCommand& options, const std::string& scenario,
                                    const std::vector<Host>& hosts) {
    if (!options.labels.empty() && options.labels.size() != hosts.size()) {
        throw InputError(fmt::format("there {} {} for {}; give one for each --dir, or none",
                                     options.labels.size() == 1 ? "is" : "are",
                                     counted(options.labels.size(), "label"), counted(hosts.size(), "disk")));
    }
    const std::vector<std::string> labels = options.labels.empty() ? distinct_labels(hosts) : options.labels;
    std::vector<ResultPlace> places;
    for (const std::string& label : labels) {
        ResultPlace place{.path = options.out, .folder = {}, .label = {}, .append = options.append};
        if (hosts.size() > 1 || !options.labels.empty()) place.label = label;
        if (!options.out) place.folder = default_folder;
        if (options.out && hosts.size() > 1) {
            place.folder = options.out;
            // Without the time, so that --append finds it again.
            const std::string stem =
                fmt::format("{}/{}-{}", *options.out, file_name_part(scenario), file_name_part(label));
            const bool taken = std::ranges::count(places, stem + ".jsonl", &ResultPlace::path) > 0;
            place.path = taken ? fmt::format("{}.{}.jsonl", stem, places.size() + 1) : stem + ".jsonl";
        }
        places.push_back(std::move(place));
    }
    return places;
}

void check_place(const ResultPlace& place) {
    if (!place.path) return;
    struct stat status{};
    if (place.folder && ::stat(place.folder->c_str(), &status) != 0) {
        const std::string& folder = *place.folder;
        check_new_file(folder.substr(0, folder.find_last_not_of('/') + 1));
    } else if (place.folder && !S_ISDIR(status.st_mode)) {
        throw InputError(
            fmt::format("{} is no folder, and with several --dir, --out names one", *place.folder));
    } else if (!place.append || ::stat(place.path->c_str(), &status) != 0) {
        check_new_file(*place.path, true);
    }
}

ResultWriter start_result(const ResultPlace& place, ResultHeader header) {
    if (place.append) header.scenario.executions = 1;
    std::string created;
    try {
        if (place.folder && ::mkdir(place.folder->c_str(), 0777) != 0 && errno != EEXIST) {
            const int number = errno;
            throw SystemError(number, "cannot create " + *place.folder + "/");
        }
        File file = place.path ? create(*place.path) : create_in(place.folder.value_or("."), header);
        created = file.name();
        return {std::move(file), header};
    } catch (const SystemError& error) {
        if (!created.empty()) ::unlink(created.c_str());
        const std::string cause = fmt::format("{}; choose another place with --out", error.what());
        if (error.number() == EEXIST) throw InputError(cause);
        return ResultWriter(header, cause);
    }
}

std::optional<ResultWriter> resume_result(const ResultPlace& place, const ResultHeader& header,
                                          std::vector<Note>& notes) {
    struct stat status{};
    if (!place.append || !place.path || ::stat(place.path->c_str(), &status) != 0) return std::nullopt;
    try {
        if (!S_ISREG(status.st_mode)) throw InputError("it is not a regular file");
        return reopen(place.label, *place.path, header, notes);
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot append to {}: {}", *place.path, error.what()));
    }
}

}  // namespace fsshare::cli
