#include "name_swap.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "fsshare/base/error.hpp"
#include "fsshare/os/forked_process.hpp"

namespace fsshare::mend {
namespace {

/// Besides errno values.
enum Verdict : std::int8_t { replaced = 0, opened = -1, changed = -2, both_kept = -3 };

class NameSwap {
public:
    explicit NameSwap(const Twins& twins)
        : twins_(twins),
          old_(twins.part->file),
          directory_(twins.part->directory->descriptor()),
          name_(twins.part->name),
          spare_(fmt::format(".fsshare-mend-{}", twins.copy.status().st_ino)) {}

    /// Both files have a name at every moment, so that a power cut loses neither.
    void exchange() {
        verdict_ = disturbance(old_, name_);
        if (verdict_ != replaced) return;
        if (::linkat(AT_FDCWD, twins_.copy.descriptor_path().c_str(), directory_, spare_.c_str(),
                     AT_SYMLINK_FOLLOW) != 0) {
            verdict_ = errno;
            return;
        }
        has_spare_ = true;
        if (!exchange_names()) verdict_ = errno;
    }

    /// Whoever had looked the name up just before the exchange has reached the lease by now. True if the
    /// names were put back.
    bool confirm(int flush_error) {
        if (verdict_ != replaced) return false;
        verdict_ = disturbance(old_, spare_);
        const bool copy_is_in_use = disturbance(twins_.copy, name_) != replaced;
        if (verdict_ == replaced && (flush_error == 0 || copy_is_in_use)) return false;
        if (verdict_ == replaced) verdict_ = flush_error;
        if (copy_is_in_use || !exchange_names()) verdict_ = both_kept;
        return true;
    }

    /// Removes the one that is not wanted, unless somebody is about to use it.
    int finish() {
        if (!has_spare_ || verdict_ == both_kept) return verdict_;
        const File& unwanted = verdict_ == replaced ? old_ : twins_.copy;
        const bool is_gone =
            disturbance(unwanted, spare_) == replaced && ::unlinkat(directory_, spare_.c_str(), 0) == 0;
        return is_gone ? verdict_ : both_kept;
    }

private:
    [[nodiscard]] bool exchange_names() const {
        return ::renameat2(directory_, spare_.c_str(), directory_, name_.c_str(), RENAME_EXCHANGE) == 0;
    }

    [[nodiscard]] bool is_called(const File& file, const std::string& name) const {
        struct stat named{};
        const struct stat own = file.status();
        return ::fstatat(directory_, name.c_str(), &named, AT_SYMLINK_NOFOLLOW) == 0 &&
               named.st_ino == own.st_ino && named.st_dev == own.st_dev;
    }

    [[nodiscard]] int disturbance(const File& file, const std::string& name) const {
        try {
            // chmod, link and rename break no lease.
            if (!is_called(file, name) || file.status().st_nlink != 1 ||
                Attributes::of(file) != twins_.attributes)
                return changed;
            // Taking it again also shows an opener who is held up before the lease, as by a virus scanner.
            return holds_lease(file) && take_lease(file) ? replaced : opened;
        } catch (const SystemError& error) {
            return error.number();
        }
    }

    const Twins& twins_;
    const File& old_;
    int directory_;
    const std::string& name_;
    std::string spare_;
    bool has_spare_ = false;
    int verdict_ = replaced;
};

std::vector<int> swap_all(std::span<const Twins> all) {
    const auto flush = [&all] { return ::syncfs(all.front().copy.descriptor()) == 0 ? 0 : errno; };
    std::vector<NameSwap> swaps(all.begin(), all.end());
    for (NameSwap& swap : swaps) swap.exchange();
    const int error = flush();
    bool put_back = false;
    for (NameSwap& swap : swaps) put_back = swap.confirm(error) || put_back;
    if (put_back) static_cast<void>(flush());
    std::vector<int> verdicts;
    verdicts.reserve(swaps.size());
    for (NameSwap& swap : swaps) verdicts.push_back(swap.finish());
    return verdicts;
}

Setback setback_for(int verdict) {
    if (verdict == opened) return open_elsewhere();
    if (verdict == changed) return setback::changing();
    if (verdict != both_kept) return setback::after(verdict, "Renaming");
    return {
        "The swap was disturbed, so a second file, .fsshare-mend-NUMBER, may lie beside it. Compare the two "
        "before you remove that.",
        Setback::Kind::failure};
}

}  // namespace

bool take_lease(const File& file) {
    // SIGIO, the usual signal for an opener, would end us. This one is ignored.
    if (::fcntl(file.descriptor(), F_SETSIG, SIGURG) == 0 &&
        ::fcntl(file.descriptor(), F_SETLEASE, F_WRLCK) == 0)
        return true;
    if (errno == EAGAIN) return false;
    throw SystemError(errno, "cannot take a lease on " + file.name());
}

bool holds_lease(const File& file) {
    return ::fcntl(file.descriptor(), F_GETLEASE) == F_WRLCK;
}

void give_up_lease(const File& file) {
    ::fcntl(file.descriptor(), F_SETLEASE, F_UNLCK);
}

Setback open_elsewhere() {
    return {"A copy never replaces a file that another program has open; stop that program first."};
}

void swap_names(std::span<Twins> all) {
    if (all.empty()) return;
    std::vector<int> verdicts(all.size(), both_kept);
    const std::size_t size = verdicts.size() * sizeof(int);
    const ForkedProcess swapper(
        "name-swapper", [&](int socket) { ::send(socket, swap_all(all).data(), size, MSG_NOSIGNAL); },
        ForkedProcess::Descriptors::kept);
    while (::recv(swapper.socket().descriptor(), verdicts.data(), size, 0) < 0 && errno == EINTR) {
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        Part& part = *all[index].part;
        give_up_lease(part.file);
        give_up_lease(all[index].copy);
        if (verdicts[index] == replaced) {
            std::swap(part.file, all[index].copy);
            part.was_touched = true;
        } else {
            part.leave(setback_for(verdicts[index]));
        }
    }
}

}  // namespace fsshare::mend
