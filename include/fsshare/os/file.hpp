#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// Owns a descriptor, and knows what to call it in an error. Failures throw SystemError.
class File {
public:
    File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    [[nodiscard]] static File open(const std::string& path, int flags, mode_t mode = 0);

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    void call_it(std::string name) { name_ = std::move(name); }

    [[nodiscard]] struct stat status() const;

    /// Returns the bytes read; none at the end.
    [[nodiscard]] std::size_t read(std::span<char> buffer) const;
    /// Returns the bytes read, which are fewer only at the end. It heeds a request to stop.
    [[nodiscard]] std::size_t read_at(Bytes offset, std::span<std::byte> buffer) const;
    /// Stops once it has more than `limit`, so that the caller can tell.
    [[nodiscard]] std::string read_all(Bytes limit) const;
    void write(std::string_view bytes) const;

    void sync() const;
    void sync_data() const;
    void sync_file_system() const;

    void resize(Bytes size) const;
    /// By fallocate, never by writing zeros.
    void allocate(Bytes offset, Bytes size) const;
    /// `advice` is one of POSIX_FADV_*; a size of 0 means up to the end.
    void advise(int advice, Bytes offset = {}, Bytes size = {}) const;
    /// Throws also if the file system takes the hint and forgets it.
    void set_extent_hint(Bytes size) const;
    /// A directory's is handed down to its new files.
    [[nodiscard]] std::optional<Bytes> extent_hint() const;

    /// The path by which this process can open or link the file, even one without a name.
    [[nodiscard]] std::string descriptor_path() const;

    // For directories.
    void check_writable() const;
    [[nodiscard]] File open_entry(const std::string& entry, int flags, mode_t mode = 0) const;
    [[nodiscard]] std::vector<std::string> entries(std::string_view prefix) const;
    /// Makes a new directory whose name is `prefix` and a random number, and returns that name.
    [[nodiscard]] std::string make_unique_directory(std::string_view prefix, mode_t mode) const;
    [[nodiscard]] std::string path_of(std::string_view entry) const;

private:
    /// Throws for errno: "cannot ACTION NAME".
    [[noreturn]] void fail(std::string_view action) const;

    int descriptor_;
    std::string name_;
};

/// Writes all of `bytes` to a descriptor that somebody else owns.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

/// Follows links. Nothing if the path does not resolve.
[[nodiscard]] std::optional<std::string> real_path(const std::string& path);

}  // namespace fsshare
