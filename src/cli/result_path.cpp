#include "result_path.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sys/file.h>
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

ResultWriter reopen(const RunCommand& options, const std::string& path, const ResultHeader& header,
                    std::vector<Note>& notes) {
    File file = blaming_input([&] { return File::open(path, O_RDWR | O_APPEND); });
    if (!lock(file)) throw InputError("another run is writing to it; wait for that to end");
    Input input(path);
    Result earlier = read_result(input);
    if (options.label && readable(*options.label) != earlier.header.label) {
        throw InputError(fmt::format("its label is {}", in_quotes(earlier.header.label)));
    }
    notes = check_appendable(earlier.header, header);
    notes.insert(notes.end(), header.notes.begin(), header.notes.end());
    return {std::move(file), std::move(earlier)};
}

File create_default(const ResultHeader& header) {
    if (::mkdir(default_folder, 0777) != 0 && errno != EEXIST) {
        throw SystemError(errno, "cannot create fsshare-results/");
    }
    std::string time = header.started;
    std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
    const std::string stem = fmt::format("{}/{}-{}-{}", default_folder, file_name_part(header.scenario.name),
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

void check_new_file(const std::string& path) {
    if (path == "-") throw InputError("--out takes a file name; for standard output, use --format json");
    struct stat status{};
    if (::lstat(path.c_str(), &status) == 0) {
        throw InputError(path +
                         " exists, and fsshare never replaces anything; choose a new name with --out, or add "
                         "to a result with --append");
    }
    const std::string directory = path.substr(0, path.rfind('/') + 1) + ".";
    if (errno != ENOENT || path.empty() || ::faccessat(AT_FDCWD, directory.c_str(), W_OK, AT_EACCESS) != 0) {
        const int number = errno;
        throw InputError(fmt::format("cannot create {}: {}; choose another place with --out", in_quotes(path),
                                     error_text(number)));
    }
}

ResultWriter start_result(const std::optional<std::string>& out, const ResultHeader& header) {
    if (out) check_new_file(*out);
    std::string created;
    try {
        File file = out ? create(*out) : create_default(header);
        created = file.name();
        return {std::optional(std::move(file)), header};
    } catch (const SystemError& error) {
        if (!created.empty()) ::unlink(created.c_str());
        throw InputError(fmt::format("{}; choose another place for the result with --out", error.what()));
    }
}

ResultWriter resume_result(const RunCommand& options, const ResultHeader& header, std::vector<Note>& notes) {
    const std::string path = options.out.value_or("");
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        ResultHeader first = header;
        first.scenario.executions = 1;
        return start_result(path, first);
    }
    try {
        if (!S_ISREG(status.st_mode)) throw InputError("it is not a regular file");
        return reopen(options, path, header, notes);
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot append to {}: {}", path, error.what()));
    }
}

}  // namespace fsshare::cli
