// The ceiling for an engine: it reads files in turn in 4 KiB calls, does nothing else, and prints the calls
// per second. A depth of 0 takes pread, and any other io_uring in full batches.
//
// usage: bare-loop DEPTH PASSES FILE...

#include <fcntl.h>
#include <fmt/format.h>
#include <liburing.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr unsigned call_size = 4096;

struct alignas(call_size) Page {
    std::array<char, call_size> bytes;
};

void require(bool fine, const char* what) {
    if (!fine) throw std::runtime_error(std::string(what) + " failed");
}

void read_with_pread(const std::vector<int>& files, std::size_t calls, Page& page) {
    for (std::size_t call = 0; call < calls; ++call) {
        const auto offset = static_cast<off_t>(call / files.size() * call_size);
        require(::pread(files[call % files.size()], &page, call_size, offset) == call_size, "pread");
    }
}

void read_with_ring(io_uring& ring, std::size_t files, std::size_t calls, std::vector<Page>& pages) {
    for (std::size_t call = 0; call < calls;) {
        for (Page& page : pages) {
            io_uring_sqe* entry = ::io_uring_get_sqe(&ring);
            ::io_uring_prep_read_fixed(entry, static_cast<int>(call % files), &page, call_size,
                                       call / files * call_size, 0);
            entry->flags |= IOSQE_FIXED_FILE;
            ++call;
        }
        const auto depth = static_cast<unsigned>(pages.size());
        require(::io_uring_submit_and_wait(&ring, depth) == static_cast<int>(depth), "submitting");
        for (unsigned index = 0; index < depth; ++index) {
            require(ring.cq.cqes[(*ring.cq.khead + index) & *ring.cq.kring_mask].res == call_size, "a read");
        }
        ::io_uring_cq_advance(&ring, depth);
    }
}

double calls_per_second(unsigned depth, unsigned passes, const std::vector<int>& files) {
    const std::size_t calls =
        static_cast<std::size_t>(::lseek(files.front(), 0, SEEK_END)) / call_size * files.size();
    std::vector<Page> pages(std::max(depth, 1U));
    io_uring ring{};
    if (depth > 0) {
        constexpr unsigned single_issuer_and_deferred = (1U << 12U) | (1U << 13U);
        const iovec all{.iov_base = pages.data(), .iov_len = std::span(pages).size_bytes()};
        require(calls % depth == 0, "cutting the files into whole batches");
        require(::io_uring_queue_init(depth, &ring, single_issuer_and_deferred) == 0 ||
                    ::io_uring_queue_init(depth, &ring, 0) == 0,
                "setting up a ring");
        require(::io_uring_register_files(&ring, files.data(), static_cast<unsigned>(files.size())) == 0 &&
                    ::io_uring_register_buffers(&ring, &all, 1) == 0,
                "registering");
    }
    const auto start = std::chrono::steady_clock::now();
    for (unsigned pass = 0; pass < passes; ++pass) {
        if (depth > 0) {
            read_with_ring(ring, files.size(), calls, pages);
        } else {
            read_with_pread(files, calls, pages.front());
        }
    }
    return static_cast<double>(calls * passes) /
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int count, char** arguments) {
    try {
        require(count > 3, "reading DEPTH PASSES FILE...");
        std::vector<int> files;
        for (const char* path : std::span(arguments + 3, arguments + count)) {
            require(files.emplace_back(::open(path, O_RDONLY)) >= 0, "opening a file");
        }
        fmt::print("{:.0f}\n", calls_per_second(static_cast<unsigned>(std::stoul(arguments[1])),
                                                static_cast<unsigned>(std::stoul(arguments[2])), files));
        return 0;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "bare-loop: %s\n", error.what()));
        return 1;
    }
}
