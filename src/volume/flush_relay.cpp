#include "flush_relay.hpp"

#include <fmt/format.h>
#include <linux/fuse.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "fsshare/base/error.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "private_mount.hpp"

namespace fsshare {
namespace {

// libfuse has passthrough only from 3.17, and the kernel's headers from 6.9. These follow protocol 7.40.
constexpr std::uint32_t passthrough_version = 40;
constexpr std::uint32_t extended_init = 1U << 30U;
constexpr std::uint32_t can_pass_through = 1U << 5U;
constexpr std::uint32_t open_passing_through = 1U << 7U;

struct InitReply {
    std::uint32_t major = FUSE_KERNEL_VERSION;
    std::uint32_t minor = passthrough_version;
    std::uint32_t max_readahead = 0;
    std::uint32_t flags = extended_init;
    std::array<std::uint32_t, 4> limits{};
    std::uint32_t more_flags = can_pass_through;
    std::uint32_t max_stack_depth = 1;
    std::array<std::uint32_t, 6> unused{};
};

struct OpenReply {
    std::uint64_t handle = 0;
    std::uint32_t flags = open_passing_through;
    std::int32_t backing = 0;
};

struct BackingFile {
    std::int32_t descriptor = 0;
    std::uint32_t flags = 0;
    std::uint64_t padding = 0;
};

/// A file system of one file, its root.
class RelayServer {
public:
    RelayServer(const std::string& image, const std::string& unchanged)
        : image_(File::open(image, O_RDWR)),
          unchanged_(File::open(unchanged, O_RDWR)),
          mount_(mount_privately("fuse", "fsshare",
                                 {fmt::format("fd={}", device_.descriptor()), "rootmode=100600", "user_id=0",
                                  "group_id=0", "allow_other"})) {}

    /// Until the last user of the file has gone. A file system on it still flushes after the parent has died.
    void serve(int parent) {
        constexpr int patience_ms = 60'000;
        const std::string path = fmt::format("/proc/{}/fd/{}", ::getpid(), mount_.descriptor());
        ::send(parent, path.data(), path.size(), MSG_NOSIGNAL);
        std::array<pollfd, 2> sources{{{device_.descriptor(), POLLIN, 0}, {parent, POLLIN, 0}}};
        while (::poll(sources.data(), sources.size(), sources[1].fd < 0 ? patience_ms : -1) != 0) {
            if (sources[1].revents != 0) {
                sources[1].fd = -1;
                mount_ = File(-1, {});
            }
            if (sources[0].revents == 0) continue;
            if (::read(device_.descriptor(), request_.data(), request_.size()) > 0) {
                answer();
            } else if (errno != EAGAIN && errno != EINTR && errno != ENOENT) {
                return;
            }
        }
    }

private:
    template <typename Part>
    [[nodiscard]] Part part_at(std::size_t offset) const {
        Part part{};
        std::memcpy(&part, &request_.at(offset), sizeof part);
        return part;
    }

    void reply(int error, void* body = nullptr, std::size_t size = 0) const {
        fuse_out_header header{.len = static_cast<std::uint32_t>(sizeof header + size),
                               .error = -error,
                               .unique = part_at<fuse_in_header>(0).unique};
        const std::array<iovec, 2> parts{{{&header, sizeof header}, {body, size}}};
        // It fails only if the request was withdrawn.
        [[maybe_unused]] const ssize_t sent = ::writev(device_.descriptor(), parts.data(), parts.size());
    }

    template <typename Body>
    void reply_with(Body body) const {
        reply(0, &body, sizeof body);
    }

    void open() const {
        BackingFile backing{.descriptor = image_.descriptor()};
        const int number = ::ioctl(device_.descriptor(), _IOW(229, 1, BackingFile), &backing);
        number > 0 ? reply_with(OpenReply{.backing = number}) : reply(EOPNOTSUPP);
    }

    void describe() const {
        fuse_attr_out found{};
        found.attr.ino = FUSE_ROOT_ID;
        found.attr.mode = S_IFREG | 0600;
        found.attr.nlink = 1;
        found.attr.size = static_cast<std::uint64_t>(image_.status().st_size);
        reply_with(found);
    }

    void describe_space() const {
        fuse_statfs_out found{};
        found.st.bsize = found.st.frsize = static_cast<std::uint32_t>(image_.status().st_blksize);
        reply_with(found);
    }

    void allocate() const {
        const auto asked = part_at<fuse_fallocate_in>(sizeof(fuse_in_header));
        const int result = ::fallocate(image_.descriptor(), static_cast<int>(asked.mode),
                                       static_cast<off_t>(asked.offset), static_cast<off_t>(asked.length));
        reply(result == 0 ? 0 : errno);
    }

    void answer() const {
        switch (part_at<fuse_in_header>(0).opcode) {
            case FUSE_INIT: reply_with(InitReply{}); break;
            case FUSE_OPEN: open(); break;
            case FUSE_GETATTR: describe(); break;
            case FUSE_STATFS: describe_space(); break;
            case FUSE_FALLOCATE: allocate(); break;
            case FUSE_FSYNC: reply(::fdatasync(unchanged_.descriptor()) == 0 ? 0 : errno); break;
            case FUSE_FORGET:
            case FUSE_INTERRUPT: break;
            default: reply(ENOSYS);
        }
    }

    File image_;
    File unchanged_;
    File device_ = File::open("/dev/fuse", O_RDWR | O_NONBLOCK);
    File mount_;
    std::array<char, FUSE_MIN_READ_BUFFER> request_{};
};

std::string path_for_a_child(const File& file) {
    return fmt::format("/proc/{}/fd/{}", ::getpid(), file.descriptor());
}

}  // namespace

FlushRelay::FlushRelay(const File& image, const File& unchanged)
    : server_("flush-relay",
              [image_path = path_for_a_child(image), unchanged_path = path_for_a_child(unchanged)](
                  int socket) { RelayServer(image_path, unchanged_path).serve(socket); }) {
    std::array<char, 64> path{};
    const std::size_t length = server_.socket().read(path);
    if (length == 0) throw SystemError(EOPNOTSUPP, "cannot mount a FUSE file");
    file_ = File::open({path.data(), length}, O_RDWR);
    file_.call_it(image.name());
}

std::unique_ptr<FlushRelay> FlushRelay::between(const File& directory, const File& image) {
    // Others send the drive no flush for a file that has not changed.
    const Family family = type_of_storage(image).family;
    if (family != Family::ext && family != Family::xfs) return nullptr;
    try {
        const File unchanged = directory.open_entry(".", O_RDWR | O_TMPFILE, 0600);
        unchanged.sync();
        return std::make_unique<FlushRelay>(image, unchanged);
    } catch (const SystemError&) {
        return nullptr;
    }
}

}  // namespace fsshare
