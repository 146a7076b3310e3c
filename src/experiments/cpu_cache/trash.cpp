#include "trash.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/experiments/cpu_cache/caches.hpp"
#include "fsshare/experiments/cpu_cache/chains.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/scheduling.hpp"

namespace fsshare::cpu_cache {
namespace {

/// As the file benchmark's calls.
constexpr Bytes read_size = 32_KiB;

template <typename Chain>
Trash chain_trash(Bytes size) {
    const Bytes line = data_cache(1).value_or(Cache{}).line;
    auto memory = std::make_shared<Memory>(size);
    const Chain chain(*memory, {.slots = units_covering(size, line), .stride = line, .random = true},
                      Seed(size.count));
    return [memory, chain] { chain.walk(); };
}

/// The file lives in the page cache alone, so that no disk has a part in it.
Trash file_trash(Bytes size) {
    auto file = std::make_shared<File>(::memfd_create("fsshare", MFD_CLOEXEC), "a file in memory");
    if (file->descriptor() < 0) throw SystemError(errno, "cannot create a file in memory");
    auto buffer = std::make_shared<std::string>(read_size.count, 'x');
    for (Bytes at{0}; at < size; at += read_size) {
        file->write(std::string_view(*buffer).substr(0, (size - at).count));
    }
    return [file, buffer, size] {
        for (Bytes at{0}; at < size; at += read_size) {
            if (::pread(file->descriptor(), buffer->data(), buffer->size(), static_cast<off_t>(at.count)) <
                    0 &&
                errno != EINTR) {
                throw SystemError(errno, "cannot read a file in memory");
            }
        }
    };
}

}  // namespace

Trash make_trash(const std::string& kind, Bytes size) {
    if (kind == "file") return file_trash(size);
    return kind == "code" ? chain_trash<JumpChain>(size) : chain_trash<PointerChain>(size);
}

Neighbours::Neighbours(const CpuList& cpus, std::vector<Trash> trashes) {
    try {
        for (std::size_t index = 0; index < trashes.size(); ++index) {
            std::packaged_task<void()> first_pass([cpu = cpus[index], trash = trashes[index]] {
                pin_to({cpu});
                trash();
            });
            std::future<void> ready = first_pass.get_future();
            threads_.push_back(std::async(std::launch::async, [this, first_pass = std::move(first_pass),
                                                               trash = std::move(trashes[index])]() mutable {
                first_pass();
                while (!dismissed_.load(std::memory_order_relaxed)) trash();
            }));
            ready.get();
        }
    } catch (...) {
        dismiss();
        throw;
    }
}

void Neighbours::dismiss() {
    dismissed_ = true;
    threads_.clear();
}

}  // namespace fsshare::cpu_cache
