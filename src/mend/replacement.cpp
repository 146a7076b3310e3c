#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>

#include "fsshare/base/error.hpp"
#include "fsshare/host/bind_mounts.hpp"
#include "fsshare/os/scheduling.hpp"
#include "fsshare/os/signals.hpp"
#include "mover.hpp"
#include "name_swap.hpp"
#include "transfer.hpp"

namespace fsshare::mend {
namespace {

Setback copy_needs_root() {
    return {"`--copy` needs root, as only root can see all the attributes that a copy must keep."};
}

class Replacement final : public Mover {
public:
    bool reserve(Batch& batch) override {
        attributes_.clear();
        for (Part& part : live(batch)) {
            try {
                begin_copy(part);
            } catch (const SystemError& error) {
                part.leave(setback::after(error.number(), "Copying"));
            }
        }
        return false;
    }

    void move(Batch& batch, Pace& pace) override {
        // Nobody is kept waiting for the sake of the rate.
        for (const Part& part : live(batch)) pace.step(part.bytes_to_move());
        const std::set<std::string> mounted = names_mounted_elsewhere(live(batch).front().file);
        for (Part& part : live(batch)) {
            // A bind mount would stay with the old file, and no lease shows it.
            if (mounted.contains(part.name))
                part.leave({"A copy never replaces a file that may be bind-mounted, as into a container."});
        }
        std::vector<Twins> checked;
        for (Part& part : live(batch)) {
            try {
                Twins twins = finish_copy(part);
                if (part.is_live) check(twins);
                if (part.is_live) checked.push_back(std::move(twins));
            } catch (const SystemError& error) {
                part.leave(setback::after(error.number(), "Copying"));
            }
            if (!part.is_live) give_up_lease(part.file);
        }
        swap_names(checked);
    }

private:
    void begin_copy(Part& part) {
        const auto copy =
            std::make_shared<const File>(part.directory->open_entry(".", O_TMPFILE | O_RDWR, 0600));
        if (!sees_all_attributes(*copy)) {
            part.leave(copy_needs_root());
            return;
        }
        (attributes_[part.index] = Attributes::of(part.file)).prepare(*copy);
        for (Segment& segment : part.segments) {
            segment.donor = copy;
            segment.slot = segment.extent.logical;
        }
    }

    /// From here on the copy is no donor, and must not be emptied like one.
    Twins finish_copy(Part& part) {
        const File& written = *part.segments.front().donor;
        Twins twins{.part = &part,
                    .copy = File::open(written.descriptor_path(), O_RDONLY | O_NOATIME),
                    .attributes = std::move(attributes_.at(part.index))};
        twins.attributes.finish(written);
        for (Segment& segment : part.segments) segment.donor.reset();
        if (!take_lease(part.file) || !take_lease(twins.copy)) part.leave(open_elsewhere());
        return twins;
    }

    /// Under the leases, so that what is found equal stays so.
    void check(const Twins& twins) {
        Part& part = *twins.part;
        if (Attributes::of(part.file) != twins.attributes || !covers_all_data(part, twins.attributes)) {
            part.leave(setback::changing());
            return;
        }
        if (Attributes::of(twins.copy) != twins.attributes) {
            part.leave({"A copy cannot be given the same attributes, flags, holes and reserved space."});
            return;
        }
        const auto watch = [&part](Bytes /*fetched*/) {
            stop_if_asked();
            if (!holds_lease(part.file)) part.leave(open_elsewhere());
        };
        read_batch({&part, 1}, watch, [&](const Chunk& piece, std::span<const std::byte> data) {
            watch({});
            buffer_.resize(data.size());
            if (twins.copy.read_at(piece.extent.logical, buffer_) != data.size() ||
                std::memcmp(buffer_.data(), data.data(), data.size()) != 0)
                part.leave(setback::changing());
        });
    }

    /// The segments are from an earlier look, and only they were copied.
    static bool covers_all_data(const Part& part, const Attributes& attributes) {
        Bytes copied;
        Bytes all;
        for (const Segment& segment : part.segments)
            copied += segment.extent.has(Extent::unwritten) ? Bytes{0} : part.data_in(segment.extent);
        for (const Extent& extent : attributes.shape) {
            if (!extent.has(Extent::unwritten) && extent.logical < part.size) all += part.data_in(extent);
        }
        return part.size == attributes.size && copied == all;
    }

    /// ext4 has a place for small files for each CPU.
    Pinned pinned_;
    std::map<std::uint32_t, Attributes> attributes_;
    std::vector<std::byte> buffer_;
};

}  // namespace

std::unique_ptr<Mover> replacing_by_copies() {
    return std::make_unique<Replacement>();
}

std::optional<Setback> obstacle_to_a_copy(const Part& part) {
    if ((part.traits & FileLayout::hard_linked) != 0) {
        return Setback{
            "A copy never replaces a file that has several names, as that would break its hard links."};
    }
    if (::geteuid() != 0) return copy_needs_root();
    struct statx directory{};
    if (::statx(part.directory->descriptor(), "", AT_EMPTY_PATH, 0, &directory) == 0 &&
        (directory.stx_attributes & (STATX_ATTR_APPEND | STATX_ATTR_IMMUTABLE)) != 0) {
        return Setback{
            "No file can be replaced in a directory that is immutable or append-only; see `lsattr -d`."};
    }
    if (!take_lease(part.file)) return open_elsewhere();
    give_up_lease(part.file);
    return std::nullopt;
}

}  // namespace fsshare::mend
