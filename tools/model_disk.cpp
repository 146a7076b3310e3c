// A hard disk whose costs are known, as the file `disk` of a FUSE mount. Put a loop device on it.
//
// usage: model-disk MEBIBYTES SEEK_MICROSECONDS BYTES_PER_SECOND LOG MOUNTPOINT
//
// LOG gets a line for each request: the Unix time of its end, and the seconds that it was charged.
// Writing `read` or `write` to the file `fault` makes reads, or large writes, fail; `none` ends that.

#define FUSE_USE_VERSION 31
#include <fmt/format.h>
#include <fuse.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Disk {
    std::span<char> platter;
    Seconds seek;
    double bytes_per_second;
    std::FILE* log;
    std::size_t head = 0;
    Clock::time_point idle_since = {};
    std::string fault = {};

    /// The head reaches a place by a seek, or by letting a short gap pass under it.
    void charge(std::size_t offset, std::size_t size) {
        const auto passing = [this](std::size_t bytes) {
            return Seconds(static_cast<double>(bytes) / bytes_per_second);
        };
        const Seconds cost = (offset >= head ? std::min(seek, passing(offset - head)) : seek) + passing(size);
        head = offset + size;

        // A request that follows at once would have been queued in a real disk.
        // FUSE's delay is not the model's.
        constexpr auto turnaround = std::chrono::milliseconds(1);
        const Clock::time_point now = Clock::now();
        idle_since = (now - idle_since < turnaround ? idle_since : now) +
                     std::chrono::duration_cast<Clock::duration>(cost);
        std::this_thread::sleep_until(idle_since);
        fmt::print(log, "{:.6f} {:.6f}\n",
                   Seconds(std::chrono::system_clock::now().time_since_epoch()).count(), cost.count());
    }

    /// Metadata is written in small requests, and is spared so that the file system stays usable.
    [[nodiscard]] bool fails(std::string_view kind, std::size_t size) const {
        return fault.starts_with(kind) && (kind == "read" || size >= 128UL * 1024);
    }

    [[nodiscard]] std::span<char> part(off_t offset, std::size_t size) const {
        const std::span<char> rest =
            platter.subspan(std::min(static_cast<std::size_t>(offset), platter.size()));
        return rest.first(std::min(size, rest.size()));
    }
};

Disk& disk() {
    return *static_cast<Disk*>(fuse_get_context()->private_data);
}

int on_getattr(const char* path, struct stat* status, fuse_file_info* /*file*/) {
    const std::string_view name = path;
    if (name != "/" && name != "/disk" && name != "/fault") return -ENOENT;
    *status = {};
    status->st_nlink = 1;
    status->st_mode = name == "/" ? S_IFDIR | 0700 : S_IFREG | 0600;
    if (name == "/disk") status->st_size = static_cast<off_t>(disk().platter.size());
    return 0;
}

int on_open(const char* /*path*/, fuse_file_info* file) {
    file->direct_io = 1;
    return 0;
}

int on_read(const char* path, char* out, std::size_t size, off_t offset, fuse_file_info* /*file*/) {
    if (std::string_view(path) != "/disk") return 0;
    if (disk().fails("read", size)) return -EIO;
    const std::span<char> part = disk().part(offset, size);
    std::ranges::copy(part, out);
    disk().charge(static_cast<std::size_t>(offset), part.size());
    return static_cast<int>(part.size());
}

int on_write(const char* path, const char* in, std::size_t size, off_t offset, fuse_file_info* /*file*/) {
    if (std::string_view(path) == "/fault") {
        disk().fault.assign(in, size);
        return static_cast<int>(size);
    }
    if (disk().fails("write", size)) return -EIO;
    const std::span<char> part = disk().part(offset, size);
    std::copy_n(in, part.size(), part.begin());
    disk().charge(static_cast<std::size_t>(offset), part.size());
    return static_cast<int>(part.size());
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 6) {
        static_cast<void>(std::fputs(
            "usage: model-disk MEBIBYTES SEEK_MICROSECONDS BYTES_PER_SECOND LOG MOUNTPOINT\n", stderr));
        return 2;
    }
    const std::size_t capacity = std::strtoull(arguments[1], nullptr, 10) << 20U;
    void* memory =
        ::mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Disk model{.platter = {static_cast<char*>(memory), capacity},
               .seek = Seconds(std::strtod(arguments[2], nullptr) / 1e6),
               .bytes_per_second = std::strtod(arguments[3], nullptr),
               .log = std::fopen(arguments[4], "ae")};
    if (memory == MAP_FAILED || model.log == nullptr || model.bytes_per_second <= 0) {
        static_cast<void>(
            std::fputs("model-disk: size and speed must be positive, and the log writable\n", stderr));
        return 2;
    }
    static_cast<void>(std::setvbuf(model.log, nullptr, _IOLBF, 0));
    // Page faults and late wake-ups would be costs that nobody charged.
    ::madvise(memory, capacity, MADV_HUGEPAGE);
    ::prctl(PR_SET_TIMERSLACK, 1);

    fuse_operations operations{};
    operations.getattr = on_getattr;
    operations.open = on_open;
    operations.read = on_read;
    operations.write = on_write;
    operations.truncate = [](const char*, off_t, fuse_file_info*) { return 0; };
    std::string single_thread = "-s";
    std::array fuse_arguments{arguments[0], single_thread.data(), arguments[5]};
    return fuse_main(static_cast<int>(fuse_arguments.size()), fuse_arguments.data(), &operations, &model);
}
