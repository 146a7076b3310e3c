#include "work_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "own_figures.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

constexpr std::string_view work_prefix = "fsshare-work-";

/// It follows no link and enters no mount, as a command may have made either to the user's own files.
void remove_contents(const File& folder) {
    for (const std::string& name : folder.entries("")) {
        if (name == "." || name == ".." || ::unlinkat(folder.descriptor(), name.c_str(), 0) == 0 ||
            ::unlinkat(folder.descriptor(), name.c_str(), AT_REMOVEDIR) == 0 || errno != ENOTEMPTY)
            continue;
        const File inner(
            ::openat(folder.descriptor(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), name);
        struct statx status{};
        if (::statx(inner.descriptor(), "", AT_EMPTY_PATH, 0, &status) != 0 ||
            (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
            continue;
        ::chmod(inner.descriptor_path().c_str(), 0700);
        remove_contents(inner.open_entry(".", O_RDONLY | O_DIRECTORY));
        ::unlinkat(folder.descriptor(), name.c_str(), AT_REMOVEDIR);
    }
}

/// For a janitor. After SIGKILL, the commands may go on for a few seconds.
int remove_work_folder(const std::string& path, int& attempts) {
    constexpr int most_attempts = 1000;
    // That fails with another error for a folder that has become a mount point.
    if (::rmdir(path.c_str()) == 0 || errno != ENOTEMPTY) return 0;
    remove_contents(File::open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
    errno = EBUSY;
    return ++attempts < most_attempts ? -1 : 0;
}

/// A script or a job file that the line names, or an exported function, may be what uses it.
bool passes_on_dir(const std::string& word) {
    constexpr Bytes largest_script = 1_MiB;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it
    if (const char* const function = std::getenv(("BASH_FUNC_" + word + "%%").c_str()))
        return mentions_variable(function, "DIR");
    const std::string path = word.starts_with("$HERE/") ? word.substr(word.find('/') + 1) : word;
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(path, unknown) || ::access(path.c_str(), R_OK) != 0) return false;
    const std::string text = File::open(path, O_RDONLY).read_all(largest_script);
    return text.find('\0') == std::string::npos &&
           (mentions_variable(text, "DIR") || text.find("'DIR'") != std::string::npos ||
            text.find("\"DIR\"") != std::string::npos);
}

/// `/*`, or `of=/db` where there is no `/db`.
bool looks_like_an_emptied_path(const std::string& word) {
    const std::string path = word.substr(word.find('=') + 1);
    if (word.starts_with("--dir") && word.ends_with('=')) return true;
    return path.starts_with('/') && !path.starts_with("//") &&
           ::access(path.substr(0, path.find('/', 1)).c_str(), F_OK) != 0;
}

}  // namespace

WorkFolder::WorkFolder(const Place& place, const ImageVolume* volume)
    : place_(place),
      volume_(volume),
      name_(place.directory().make_unique_directory(work_prefix, 0755)),
      path_(place.directory().path_of(name_)) {
    if (volume == nullptr) {
        janitor_.emplace(
            [path = path_, attempts = 0]() mutable { return remove_work_folder(path, attempts); });
        return;
    }
    // Only the commands see it, and they may run as another user.
    ::fchmodat(place.directory().descriptor(), name_.c_str(), 01777, 0);
    const File temporary =
        File::open(std::filesystem::absolute(std::filesystem::temp_directory_path()), O_RDONLY | O_DIRECTORY);
    path_ = temporary.path_of(temporary.make_unique_directory(work_prefix, 0));
    janitor_.emplace([path = path_] { return ::rmdir(path.c_str()); });
}

void WorkFolder::enter() const {
    if (volume_ != nullptr) volume_->appear_at(path_, name_);
    if (::chdir(path_.c_str()) != 0) throw SystemError(errno, "cannot enter " + path_);
}

std::string WorkFolder::find(const std::string& path) const {
    const std::string own = place_.directory().descriptor_path() + "/" + name_;
    for (const std::string_view variable : {"$DIR", "${DIR}"}) {
        if (path.starts_with(variable)) return own + path.substr(variable.size());
    }
    return path.starts_with('/') ? path : own + "/" + path;
}

void WorkFolder::empty() const {
    remove_contents(place_.directory().open_entry(name_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
}

std::string WorkFolder::keep() {
    const std::string kept = "fsshare-kept-" + name_.substr(work_prefix.size());
    const int directory = place_.directory().descriptor();
    if (::renameat(directory, name_.c_str(), directory, kept.c_str()) != 0)
        throw SystemError(errno, "cannot keep " + path_);
    return "the commands' folder, as " + (volume_ != nullptr ? kept : place_.directory().path_of(kept));
}

bool mentions_variable(std::string_view line, std::string_view name) {
    for (std::size_t at = line.find(name); at != std::string_view::npos; at = line.find(name, at + 1)) {
        const std::string_view before = line.substr(0, at);
        const char after = at + name.size() < line.size() ? line[at + name.size()] : ' ';
        if ((before.ends_with('$') || before.ends_with("${")) && after != '_' &&
            std::isalnum(static_cast<unsigned char>(after)) == 0)
            return true;
    }
    return false;
}

void check_use_of_dir(const Fields& workload) {
    constexpr const char* quotes =
        "Put the line in single quotes, as your own shell empties $DIR in double quotes";
    bool is_used = false;
    for (const char* key : {"commands", "prepare", "setup", "server"}) {
        for (const std::string& line : texts_at(workload, key)) {
            const Texts words = words_in(line);
            const auto emptied = std::ranges::find_if(words, looks_like_an_emptied_path);
            if (!mentions_variable(line, "DIR") && emptied != words.end())
                throw InputError(fmt::format("the line {} has {}, but no $DIR. {}", in_quotes(line),
                                             in_quotes(*emptied), quotes));
            // fio works where it starts.
            is_used = is_used || mentions_variable(line, "DIR") || runs_program(line, "fio") ||
                      std::ranges::any_of(words, passes_on_dir);
        }
    }
    if (!is_used) {
        throw InputError(
            fmt::format("no line uses $DIR, the folder to work in, so it would not be what is measured. {}. "
                        "For a program that works "
                        "where it starts, write 'cd $DIR && PROGRAM'",
                        quotes));
    }
}

}  // namespace fsshare::commands
