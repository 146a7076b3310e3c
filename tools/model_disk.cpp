// A hard disk whose costs are known, as the file `disk` of a FUSE mount. Put a loop device on it.
//
// usage: model-disk MEBIBYTES SEEK_MICROSECONDS BYTES_PER_SECOND LOG [TRAIT...] MOUNTPOINT
//
//   cache=MIB           What was last read or written comes back at 550 MB/s and without a seek.
//   cliff=MIB:MB_PER_S  Writes fall to that speed after so much. Each idle second gives a tenth of it back.
//   credits=COUNT:RATE  Each request takes a credit. It starts with COUNT, and gains RATE in a second.
//   spells=MS:PERCENT   It is that much slower half of the time, in random spells of MS on average.
//   heads=COUNT         So many requests are served at once.
//
// LOG gets a line for each request: the Unix time of its end, the seconds that it was charged, those of them
// that a spell added, its head, and 1 if it came from the cache.
// Writing `read` or `write` to the file `fault` makes reads, or large writes, fail; `none` ends that. With
// `cut` all writes fail, which leaves the contents as a power cut would. A number after the word lets so many
// pass first.

#define FUSE_USE_VERSION 31
#include <fmt/format.h>
#include <fuse.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <array>
#include <cerrno>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>

#include "disk_model.hpp"

namespace {

using model::Seconds;

struct Disk {
    std::span<char> platter;
    model::Disk costs;
    std::FILE* log;
    std::mutex mutex = {};
    std::string fault = {};
    std::uint64_t spared = 0;

    void charge(std::size_t offset, std::size_t size, bool writes) {
        std::unique_lock lock(mutex);
        const model::Charge charged = costs.charge(offset, size, writes);
        lock.unlock();
        std::this_thread::sleep_until(charged.ends);
        fmt::print(log, "{:.6f} {:.6f} {:.6f} {} {:d}\n",
                   Seconds(std::chrono::system_clock::now().time_since_epoch()).count(), charged.cost.count(),
                   charged.for_spell.count(), charged.head, charged.from_cache);
    }

    /// Metadata is written in small requests, and is spared so that the file system stays usable.
    [[nodiscard]] bool fails(std::string_view kind, std::size_t size) {
        const std::scoped_lock lock(mutex);
        const bool applies = (fault.starts_with(kind) && (kind == "read" || size >= 128UL * 1024)) ||
                             (fault.starts_with("cut") && kind == "write");
        if (!applies || spared == 0) return applies;
        --spared;
        return false;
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
    disk().charge(static_cast<std::size_t>(offset), part.size(), false);
    return static_cast<int>(part.size());
}

int on_write(const char* path, const char* in, std::size_t size, off_t offset, fuse_file_info* /*file*/) {
    if (std::string_view(path) == "/fault") {
        const std::scoped_lock lock(disk().mutex);
        const std::string& fault = disk().fault.assign(in, size);
        disk().spared = std::strtoull(fault.c_str() + std::min(fault.find(' '), size), nullptr, 10);
        return static_cast<int>(size);
    }
    if (disk().fails("write", size)) return -EIO;
    const std::span<char> part = disk().part(offset, size);
    std::copy_n(in, part.size(), part.begin());
    disk().charge(static_cast<std::size_t>(offset), part.size(), true);
    return static_cast<int>(part.size());
}

}  // namespace

int main(int count, char** arguments) {
    const auto refuse = [](const char* cause) {
        static_cast<void>(std::fputs(cause, stderr));
        static_cast<void>(std::fputs(
            "\nusage: model-disk MEBIBYTES SEEK_MICROSECONDS BYTES_PER_SECOND LOG [TRAIT...] MOUNTPOINT\n",
            stderr));
        return 2;
    };
    if (count < 6) return refuse("too few arguments");
    const std::size_t capacity = std::strtoull(arguments[1], nullptr, 10) << 20U;
    const double speed = std::strtod(arguments[3], nullptr);
    void* memory =
        ::mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Disk model{.platter = {static_cast<char*>(memory), capacity},
               .costs = {capacity, Seconds(std::strtod(arguments[2], nullptr) / 1e6), speed},
               .log = std::fopen(arguments[4], "ae")};
    if (memory == MAP_FAILED || model.log == nullptr || speed <= 0)
        return refuse("size and speed must be positive, and the log writable");
    try {
        for (int index = 5; index + 1 < count; ++index) model.costs.add_trait(arguments[index]);
    } catch (const std::exception& error) {
        return refuse(error.what());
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
    std::string threads = model.costs.heads() == 1 ? "-s" : "-omax_idle_threads=32";
    std::array fuse_arguments{arguments[0], threads.data(), arguments[count - 1]};
    return fuse_main(static_cast<int>(fuse_arguments.size()), fuse_arguments.data(), &operations, &model);
}
