// A file system that moves at most 1000 bytes in a call, and interrupts every fifth.
// Its files are `a` and `b`.
//
// usage: fitful MOUNTPOINT

#define FUSE_USE_VERSION 31
#include <fuse.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <string_view>

namespace {

constexpr std::size_t most_bytes = 1000;

std::string* content_of(std::string_view path) {
    static std::array<std::string, 2> contents;
    if (path != "/a" && path != "/b") return nullptr;
    return &contents.at(path == "/a" ? 0 : 1);
}

bool interrupts() {
    static int calls = 0;
    return ++calls % 5 == 0;
}

int on_getattr(const char* path, struct stat* status, fuse_file_info* /*file*/) {
    const std::string* content = content_of(path);
    if (content == nullptr && std::string_view(path) != "/") return -ENOENT;
    *status = {};
    status->st_nlink = 1;
    status->st_mode = content != nullptr ? S_IFREG | 0600 : S_IFDIR | 0700;
    status->st_size = content != nullptr ? static_cast<off_t>(content->size()) : 0;
    return 0;
}

// With asynchronous direct I/O, the kernel would turn a short write into an error.
void* on_init(fuse_conn_info* connection, fuse_config* /*config*/) {
    connection->want &= ~static_cast<unsigned>(FUSE_CAP_ASYNC_DIO);
    return nullptr;
}

// Past the page cache, so that the caller sees each short transfer.
int on_open(const char* /*path*/, fuse_file_info* file) {
    file->direct_io = 1;
    return 0;
}

int on_read(const char* path, char* out, std::size_t size, off_t offset, fuse_file_info* /*file*/) {
    if (interrupts()) return -EINTR;
    const std::string& content = *content_of(path);
    return static_cast<int>(content.copy(out, std::min(size, most_bytes),
                                         std::min(content.size(), static_cast<std::size_t>(offset))));
}

int on_write(const char* path, const char* in, std::size_t size, off_t offset, fuse_file_info* /*file*/) {
    if (interrupts()) return -EINTR;
    std::string& content = *content_of(path);
    size = std::min(size, most_bytes);
    content.resize(std::max(content.size(), static_cast<std::size_t>(offset) + size));
    content.replace(static_cast<std::size_t>(offset), size, in, size);
    return static_cast<int>(size);
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) return 2;
    fuse_operations operations{};
    operations.init = on_init;
    operations.getattr = on_getattr;
    operations.open = on_open;
    operations.read = on_read;
    operations.write = on_write;
    std::string single_thread = "-s";
    std::array<char*, 3> options{arguments[0], single_thread.data(), arguments[1]};
    return fuse_main(static_cast<int>(options.size()), options.data(), &operations, nullptr);
}
