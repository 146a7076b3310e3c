#include "result_path.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare::cli {
namespace {

constexpr const char* default_folder = "fsshare-results";

File create(const std::string& path) {
    return File::open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0666);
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
        throw InputError(path + " exists, and fsshare never replaces anything; choose a new name with --out");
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
        return {std::move(file), header};
    } catch (const SystemError& error) {
        if (!created.empty()) ::unlink(created.c_str());
        throw InputError(fmt::format("{}; choose another place for the result with --out", error.what()));
    }
}

}  // namespace fsshare::cli
