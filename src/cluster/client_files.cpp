#include "client_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::cluster {
namespace {

std::string path_in_set(std::uint32_t number, const Creation& creation) {
    const std::string name = test_file_name(number);
    return creation.directory_each ? name + "/" + name : name;
}

File create_file(const File& folder, std::uint32_t number, const Creation& creation) {
    if (creation.directory_each &&
        ::mkdirat(folder.descriptor(), test_file_name(number).c_str(), 0700) != 0) {
        const int error = errno;
        throw SystemError(error, "cannot create a directory in " + folder.name());
    }
    File file = folder.open_entry(path_in_set(number, creation),
                                  O_RDWR | O_CREAT | O_EXCL | creation.open_flags, 0600);
    if (creation.extent_hint > Bytes{0}) file.set_extent_hint(creation.extent_hint);
    return file;
}

}  // namespace

std::size_t writer_for(std::size_t rank, std::span<const std::string> hosts) {
    std::vector<std::size_t> line(hosts.size());
    std::iota(line.begin(), line.end(), std::size_t{0});
    std::ranges::stable_sort(line, {},
                             [&hosts](std::size_t other) { return std::string_view(hosts[other]); });
    std::map<std::string_view, std::size_t> sizes;
    std::size_t fullest = 0;
    for (const std::string& host : hosts) fullest = std::max(fullest, ++sizes[host]);
    const auto place = static_cast<std::size_t>(std::ranges::find(line, rank) - line.begin());
    return line[(place + (sizes.size() == 1 ? 1 : fullest)) % line.size()];
}

ClientFiles::ClientFiles(File folder, const Workload& workload, std::size_t rank, Pacer* const& pacer)
    : folder_(std::move(folder)),
      phase_(files::write_phase(workload)),
      clients_(files::clients_plan(workload)),
      stride_block_(std::min(workload.get<Bytes>("write_block"), phase_.pattern.file_size)),
      rank_(rank),
      owner_(rank),
      pacer_(pacer) {
    if (is_shared()) {
        open(O_RDWR | phase_.creation.open_flags);
        return;
    }
    for (std::uint32_t index = 0; index < phase_.pattern.files; ++index) {
        stop_if_asked();
        files_.push_back(create_file(folder_, static_cast<std::uint32_t>(rank) * phase_.pattern.files + index,
                                     phase_.creation));
    }
}

// Each client removes its own, which is quicker than rank 0 removing them all.
ClientFiles::~ClientFiles() {
    close();
    owner_ = rank_;
    for (std::uint32_t index = 0; index < phase_.pattern.files && !is_shared() && kept_in_.empty(); ++index)
        ::unlinkat(folder_.descriptor(), name_of(index).c_str(), 0);
}

void ClientFiles::create_shared_files(const File& folder, const Workload& workload) {
    if (files::clients_plan(workload).shared_file == files::SharedFile::none) return;
    const files::WritePhase phase = files::write_phase(workload);
    for (std::uint32_t index = 0; index < phase.pattern.files; ++index)
        create_file(folder, index, phase.creation);
}

FileSlice ClientFiles::slice() const {
    if (!is_shared()) return {.first_file = static_cast<std::uint32_t>(owner_) * phase_.pattern.files};
    if (clients_.shared_file == files::SharedFile::segmented)
        return {.start = phase_.pattern.file_size * owner_};
    return {
        .start = stride_block_ * owner_, .block = stride_block_, .gap = stride_block_ * (clients_.count - 1)};
}

bool ClientFiles::splits_pages() const {
    const Bytes stretch =
        clients_.shared_file == files::SharedFile::strided ? stride_block_ : phase_.pattern.file_size;
    return is_shared() && clients_.count > 1 && stretch.count % page_size().count != 0;
}

std::string ClientFiles::name_of(std::uint32_t index) const {
    return path_in_set((is_shared() ? 0 : static_cast<std::uint32_t>(owner_) * phase_.pattern.files) + index,
                       phase_.creation);
}

void ClientFiles::open(int flags) {
    close();
    for (std::uint32_t index = 0; index < phase_.pattern.files; ++index) {
        stop_if_asked();
        files_.push_back(folder_.open_entry(name_of(index), flags | O_NOFOLLOW));
    }
}

void ClientFiles::reopen_for_reading(int flags) {
    // Updating access times would add writes to a read; only a file's owner may turn that off.
    open(O_RDONLY | flags | (folder_.status().st_uid == ::geteuid() ? O_NOATIME : 0));
}

void ClientFiles::after_timing() {
    const bool lets_go = std::exchange(is_writing_, false) && is_shared();
    if (lets_go) close();
    pacer_->after_timing();
    if (lets_go) reopen_for_reading(0);
}

std::string ClientFiles::keep() {
    return kept_in_;
}

}  // namespace fsshare::cluster
