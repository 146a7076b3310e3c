#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "paths.hpp"

namespace fsshare::test {

using Words = std::vector<std::string>;

[[nodiscard]] Words operator+(Words first, const Words& second);

[[nodiscard]] std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& content);

/// Sorted, and without lost+found.
[[nodiscard]] Words names_in(const std::string& directory);

/// Polls, and throws if the condition does not come true within a generous time.
void wait_for(const std::function<bool()>& condition);

/// The disk that tools/test made for this test, or else /var/tmp: /tmp is often in memory.
[[nodiscard]] std::string test_disk();

/// A new directory that any user can write.
class TempDir {
public:
    explicit TempDir(const std::string& parent = test_disk());
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;
    ~TempDir();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    [[nodiscard]] std::string make_directory(const std::string& name) const;

private:
    std::string path_;
};

struct Outcome {
    /// Negative for a signal.
    int status = 0;
    std::string out;
    std::string err;
};

/// A child process, with its output in files. It is killed if it outlives this object.
class Process {
public:
    explicit Process(const Words& command, const std::string& working_directory = "/");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void signal(int number) const;
    [[nodiscard]] pid_t id() const { return id_; }
    Outcome wait();

private:
    TempDir output_{"/tmp"};
    pid_t id_ = 0;
};

/// Returns standard output; throws unless the command succeeds.
std::string must_run(const Words& command);

}  // namespace fsshare::test
