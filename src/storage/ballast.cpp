#include "fsshare/storage/ballast.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

File open_untraced(const std::string& path) {
    File file = File::open(path, O_RDONLY);
    // Updating access times would add writes; only a file's owner may turn that off.
    return file.status().st_uid == ::geteuid() ? File::open(path, O_RDONLY | O_NOATIME) : std::move(file);
}

}  // namespace

Ballast::Ballast(const File& directory, Naming naming)
    : directory_(directory.open_entry(".", O_RDONLY | O_DIRECTORY)) {
    directory_.call_it(directory.name());
    scratch_ = std::make_unique<ScratchFiles>(directory_, naming, 1, Creation{});
    // The umask may have taken away the right to open it again.
    ::fchmod(writable().descriptor(), 0600);
    readable_ = open_untraced(writable().descriptor_path());
    readable_.call_it(writable().name());
}

Ballast::Ballast(const std::string& path)
    : readable_(open_untraced(path)), size_{static_cast<std::uint64_t>(readable_.status().st_size)} {}

std::string Ballast::path() const {
    return fmt::format("/proc/{}/fd/{}", ::getpid(), readable_.descriptor());
}

std::optional<Seconds> Ballast::grow(Bytes more) {
    const Stopwatch watch;
    try {
        for (Bytes end = size_; end < size_ + more;) {
            stop_if_asked();
            const std::span<std::byte> part =
                buffer_.bytes().first(std::min(1_MiB, size_ + more - end).count);
            data_.fill(part, 0, end);
            writable().write({reinterpret_cast<const char*>(part.data()), part.size()});
            end += Bytes{part.size()};
        }
        writable().sync();
    } catch (const SystemError& error) {
        if (!is_out_of_space(error.number())) throw;
        writable().resize(size_);
        return std::nullopt;
    }
    size_ += more;
    const Seconds took = watch.elapsed();
    writable().advise(POSIX_FADV_DONTNEED);
    return took;
}

void Ballast::read(Bytes offset, Bytes size) const {
    if (readable_.read_at(offset, buffer_.bytes().first(size.count)) == 0)
        throw SystemError(EIO, "cannot read " + readable_.name());
}

Seconds Ballast::read_spot(Bytes offset, Bytes size) {
    readable_.advise(POSIX_FADV_RANDOM);
    readable_.advise(POSIX_FADV_DONTNEED);
    const Stopwatch watch;
    read(offset, size);
    return watch.elapsed();
}

void Ballast::read_on(Bytes amount) {
    constexpr Bytes most_cached = 64_MiB;
    readable_.advise(POSIX_FADV_DONTNEED);
    readable_.advise(POSIX_FADV_SEQUENTIAL);
    for (Bytes done; done < amount;) {
        if (next_ >= size_) next_ = {};
        const Bytes part = std::min(1_MiB, size_ - next_);
        read(next_, part);
        next_ += part;
        done += part;
        // The user's own data should keep its place in memory.
        if (next_ % most_cached == Bytes{0}) readable_.advise(POSIX_FADV_DONTNEED, {}, next_);
    }
    readable_.advise(POSIX_FADV_DONTNEED);
}

}  // namespace fsshare
