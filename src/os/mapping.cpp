#include "fsshare/os/mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {
namespace {

std::span<std::byte> map(Bytes size, int protection, int flags, int descriptor, Bytes offset) {
    void* start =
        ::mmap(nullptr, size.count, protection, flags, descriptor, static_cast<off_t>(offset.count));
    if (start == MAP_FAILED) {
        const int number = errno;
        throw SystemError(number, "cannot map " + rounded_size(size) + " into memory");
    }
    return {static_cast<std::byte*>(start), size.count};
}

}  // namespace

Mapping::Mapping(Bytes size, Pages pages)
    : bytes_(map(size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | (pages == Pages::faulted_in ? MAP_POPULATE : 0), -1,
                 Bytes{0})) {}

Mapping::Mapping(const File& file, Bytes offset, Bytes size)
    : bytes_(map(size, PROT_READ, MAP_SHARED, file.descriptor(), offset)) {}

Mapping::~Mapping() {
    ::munmap(bytes_.data(), bytes_.size());
}

Bytes page_size() {
    return {static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))};
}

}  // namespace fsshare
