#pragma once

#include <span>
#include <string>
#include <vector>

#include "fsshare/experiments/files/test_files.hpp"
#include "pacer.hpp"

namespace fsshare::cluster {

/// The rank whose data `rank` reads. With the clients lined up host by host, all move on by as many places as
/// the fullest host has, which takes as many as possible to another host.
[[nodiscard]] std::size_t writer_for(std::size_t rank, std::span<const std::string> hosts);

/// One client's view of a set of files in a shared folder. They are open only during its own work, as a
/// client that holds a file open can keep others from writing it.
class ClientFiles final : public files::TestFiles {
public:
    /// Opens them for writing. `pacer` must always be that of the present phase.
    ClientFiles(File folder, const Workload& workload, std::size_t rank, Pacer* const& pacer);
    ClientFiles(const ClientFiles&) = delete;
    ClientFiles& operator=(const ClientFiles&) = delete;
    ~ClientFiles() override;

    /// For rank 0, before any client opens them.
    static void create_shared_files(const File& folder, const Workload& workload);

    [[nodiscard]] std::span<const File> files() const override { return files_; }
    [[nodiscard]] FileSlice slice() const override;
    [[nodiscard]] bool is_shared() const override { return clients_.shared_file != files::SharedFile::none; }
    void reopen_for_reading(int flags) override;
    std::string keep() override;
    void before_timing() override { pacer_->before_timing(); }
    void after_timing() override;

    /// Whether one client's bytes end and another's begin within a page.
    [[nodiscard]] bool splits_pages() const;

    /// For the next opening.
    void turn_to_data_of(std::size_t rank) { owner_ = rank; }
    void close() { files_.clear(); }
    /// They stay when this object goes.
    void leave(const std::string& new_folder) { kept_in_ = new_folder; }

private:
    [[nodiscard]] std::string name_of(std::uint32_t index) const;
    void open(int flags);

    File folder_;
    files::WritePhase phase_;
    files::ClientsPlan clients_;
    Bytes stride_block_;
    std::size_t rank_;
    std::size_t owner_;
    Pacer* const& pacer_;
    std::vector<File> files_;
    bool is_writing_ = true;
    std::string kept_in_;
};

}  // namespace fsshare::cluster
