#include "ring.hpp"

#include <fmt/format.h>

#include <vector>

#include "fsshare/base/error.hpp"
#include "fsshare/io/transfer.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

// The kernel's numbers, which older headers lack:
// SINGLE_ISSUER with DEFER_TASKRUN (6.1), and COOP_TASKRUN (5.19).
constexpr unsigned deferred_task_work = (1U << 12U) | (1U << 13U);
constexpr unsigned cooperative_task_work = 1U << 8U;

std::string likely_cause(int error) {
    if (error == ENOMEM) return "this kernel may count rings against the limit on locked memory (ulimit -l)";
    if (const auto disabled = read_number("/proc/sys/kernel/io_uring_disabled");
        disabled > 0U && error == EPERM) {
        return fmt::format("kernel.io_uring_disabled is {}, and a seccomp profile may block it too",
                           disabled.value_or(0));
    }
    if (error == ENOSYS) return "the kernel lacks it, or a seccomp profile hides it";
    return "the likely causes are a seccomp profile, such as Docker's default, the sysctl "
           "kernel.io_uring_disabled, or a security module";
}

}  // namespace

Ring::Ring(std::uint32_t entries) {
    int result = 0;
    for (const unsigned flags : {deferred_task_work, cooperative_task_work, 0U}) {
        result = ::io_uring_queue_init(entries, &ring_, flags);
        if (result != -EINVAL) break;
    }
    if (result < 0) throw SystemError(-result, "cannot set up io_uring");
}

// Closing frees a ring only later, and until then its buffers would count against the next one's limit.
Ring::~Ring() {
    if (has_buffer_) ::io_uring_unregister_buffers(&ring_);
    if (has_files_) ::io_uring_unregister_files(&ring_);
    ::io_uring_queue_exit(&ring_);
}

bool Ring::register_files(std::span<const File> files) {
    std::vector<int> descriptors;
    for (const File& file : files) descriptors.push_back(file.descriptor());
    has_files_ =
        ::io_uring_register_files(&ring_, descriptors.data(), static_cast<unsigned>(descriptors.size())) == 0;
    return has_files_;
}

bool Ring::register_buffer(std::span<std::byte> buffer) {
    const iovec whole{.iov_base = buffer.data(), .iov_len = buffer.size()};
    has_buffer_ = ::io_uring_register_buffers(&ring_, &whole, 1) == 0;
    return has_buffer_;
}

std::optional<std::string> io_uring_obstacle(std::uint32_t depth) {
    try {
        Ring ring(depth);
        // Plain reads and writes came with the same kernel as this feature.
        if ((ring.get()->features & IORING_FEAT_RW_CUR_POS) == 0) {
            return "io_uring is too old here; it takes Linux 5.6";
        }
        return std::nullopt;
    } catch (const SystemError& error) {
        return fmt::format("io_uring is unavailable ({}): {}", error_text(error.number()),
                           likely_cause(error.number()));
    }
}

}  // namespace fsshare
