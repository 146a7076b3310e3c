#include "fsshare/mend/mend.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <tuple>

#include "batches.hpp"
#include "donors.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/layout/read_order.hpp"
#include "fsshare/os/signals.hpp"
#include "gain.hpp"
#include "mover.hpp"
#include "proof.hpp"
#include "transfer.hpp"

namespace fsshare::mend {
namespace {

constexpr Bytes largest_batch = 64_MiB;
/// The space that one pass frees can let the next do better. This ends only the chase of a busy writer.
constexpr int most_passes = 40;

/// Mends the files of one volume, batch by batch.
class VolumeMender {
public:
    VolumeMender(Layout& layout, std::uint32_t volume, Account& account, Proof& proof, Listener& listener)
        : layout_(layout),
          volume_(layout.volumes[volume]),
          options_(account.options),
          account_(account),
          proof_(proof),
          pace_(options_.rate, listener),
          order_(files_in(ReadOrder::name, layout)) {
        std::erase_if(order_, [&](std::uint32_t file) { return layout.files[file].volume != volume; });
    }

    void mend() {
        for (int pass = 0; pass < (options_.dry_run ? 1 : most_passes); ++pass) {
            const auto state = [this] { return std::tuple(account_.moved, most_, volume_.hindrance); };
            const auto before = state();
            try {
                run_pass();
            } catch (const Stopped&) {
                has_ended_ = true;
            }
            movers_ = {};
            look_again();
            if (has_ended_ || state() == before) break;
        }
        forget_small_rests();
    }

    /// What the best places would save.
    [[nodiscard]] Seconds prospect() const { return prospect_; }

private:
    void run_pass() {
        while (!run_batches()) {
        }
    }

    /// False if it has to begin anew.
    bool run_batches() {
        std::vector<Range> ranges = bad_stretches(layout_, order_, options_.model);
        std::erase_if(ranges, [this](const Range& range) {
            const Setback* const setback = account_.setback_of(account_.files[range.file]);
            return setback != nullptr && setback->kind != Setback::Kind::for_now;
        });
        Batches batches(layout_, options_, std::move(ranges), most_);
        pace_.begin(batches.total());
        while (!batches.are_done()) {
            const Bytes shared = batches.shared_and_left();
            Batch batch = batches.next();
            choose(batch, batches.is_cramped());
            if (!options_.dry_run && any_is_live(batch)) {
                if (proof_.is_due()) {
                    proof_.begin(batches.files());
                    // That took time, and the ballast may have taken space.
                    return false;
                }
                move(batch, batches.needs_copies());
            }
            account_.shared += batches.shared_and_left() - shared;
            for (const Part& part : batch) record(part, batches.needs_copies());
            stop_if_asked();
            pace_.reach(batches.done());
        }
        return true;
    }

    void choose(Batch& batch, bool is_cramped) {
        for (Part& part : live(batch)) {
            if (has_ended_) part.leave({"Mending stopped after a write had failed."});
            // It would be worth moving if more of it could move at once.
            if (part.is_split && is_cramped && !part.setback) part.setback = setback::no_room();
        }
        prospect_ += judge_.drop_what_cannot_gain(batch);
        for (Part& part : live(batch)) {
            if (part.is_split && is_cramped && part.setback == setback::no_room()) part.setback.reset();
        }
    }

    [[nodiscard]] Mover& mover_for(bool copies) {
        std::unique_ptr<Mover>& mover = movers_.at(copies ? 1 : 0);
        if (mover) return *mover;
        if (copies) {
            mover = replacing_by_copies();
        } else if (volume_.kind().family == Family::ext) {
            mover = swapping_extents(volume_);
        } else {
            mover = volume_.kind().family == Family::xfs ? deduplicating_on_xfs(volume_)
                                                         : deduplicating_on_btrfs(volume_);
        }
        return *mover;
    }

    void move(Batch& batch, bool copies) {
        const File& any = live(batch).front().file;
        try {
            Mover& mover = mover_for(copies);
            if (mover.reserve(batch)) judge_.leave_what_does_not_gain(batch);
            fill_donors(batch, pace_);
            // Writing may have placed them, or placed them anew.
            judge_.leave_what_does_not_gain(batch);
            if (any_is_live(batch)) mover.move(batch, pace_);
        } catch (const SystemError& error) {
            give_up(batch, error.number());
        } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch)
            // What has moved so far is recorded first.
        }
        for (Part& part : live(batch)) {
            if (stop_was_asked()) part.leave({"A signal stopped the work."});
        }
        empty_donors(batch);
        for (const Part& part : batch) {
            for (const Segment& segment : part.segments) {
                if (part.was_touched && !part.has_failed() && segment.moves &&
                    segment.extent.length > Bytes{0})
                    part.file.advise(POSIX_FADV_DONTNEED, segment.extent.logical, segment.extent.length);
            }
        }
        // The old blocks are free for the next batch only after this.
        if (std::ranges::any_of(batch, &Part::was_touched) && ::syncfs(any.descriptor()) != 0)
            give_up(batch, errno);
    }

    void give_up(Batch& batch, int error) {
        const Setback why = setback::after(error, "Writing");
        for (Part& part : batch) {
            if (part.is_live || (part.was_touched && !part.has_failed())) part.leave(why);
        }
        // A quota does not show in the free space.
        if (is_out_of_space(error)) most_ = std::max(1_MiB, most_ / 4);
        has_ended_ = has_ended_ || why.kind == Setback::Kind::failure;
    }

    [[nodiscard]] Bytes moved_of(const Part& part) {
        if (options_.dry_run) return part.is_live ? part.bytes_to_move() : Bytes{0};
        if (!part.was_touched) return {};
        try {
            return bytes_moved(part, reader_.extents_of(part.file, part.planned.front().logical,
                                                        part.planned.back().logical_end()));
        } catch (const SystemError&) {
            return {};
        }
    }

    void record(const Part& part, bool copies) {
        const Bytes moved = moved_of(part);
        if (part.was_touched && (touched_.empty() || touched_.back() != part.index))
            touched_.push_back(part.index);
        if (moved == Bytes{0} && !part.setback) return;
        FileOutcome& file = account_.files[part.index];
        if (file.outcome == Outcome::not_worth_it) {
            file.fragments_before =
                static_cast<std::uint32_t>(measure(layout_, layout_.files[part.index], options_.model).count);
        }
        account_.moved += moved;
        file.was_replaced = file.was_replaced || (copies && part.was_touched);
        if (file.outcome == Outcome::failed) return;
        Outcome outcome = options_.dry_run ? Outcome::would_mend : Outcome::mended;
        if (moved == Bytes{0}) outcome = Outcome::left;
        if (part.has_failed()) outcome = Outcome::failed;
        file.outcome = std::max(file.outcome, outcome);
        if (!part.setback) return;
        auto known = std::ranges::find(account_.setbacks, *part.setback);
        if (known == account_.setbacks.end()) known = account_.setbacks.insert(known, *part.setback);
        file.setback = static_cast<std::uint16_t>(known - account_.setbacks.begin() + 1);
    }

    void look_again() {
        Opener opener(layout_);
        for (const std::uint32_t index : std::exchange(touched_, {})) {
            FileLayout& file = layout_.files[index];
            try {
                const Part part = opener.open(index);
                file.extents = layout_.arenas.back().keep(reader_.extents_of(part.file));
                file.size = part.size;
            } catch (const SystemError&) {
                continue;  // it has been removed since
            }
        }
    }

    /// A mended file whose rest is not worth moving counts as mended in full.
    void forget_small_rests() {
        if (account_.setbacks.empty()) return;
        std::vector<bool> lies_badly(layout_.files.size());
        for (const Range& range : bad_stretches(layout_, order_, options_.model))
            lies_badly[range.file] = true;
        for (const std::uint32_t index : order_) {
            FileOutcome& file = account_.files[index];
            if (file.outcome == Outcome::mended && !lies_badly[index]) file.setback = 0;
        }
    }

    Layout& layout_;
    Volume& volume_;
    const Options& options_;
    Account& account_;
    Proof& proof_;
    GainJudge judge_{volume_, options_.model};
    Pace pace_;
    FiemapReader reader_{false};
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> touched_;
    /// In place, and by copies. They last for a pass.
    std::array<std::unique_ptr<Mover>, 2> movers_;
    Bytes most_ = largest_batch;
    Seconds prospect_{};
    bool has_ended_ = false;
};

}  // namespace

std::uint64_t Account::count(Outcome outcome) const {
    return static_cast<std::uint64_t>(std::ranges::count(files, outcome, &FileOutcome::outcome));
}

Account mend_files(Layout& layout, const Options& options, Listener& listener) {
    Account account{.layout = layout,
                    .options = options,
                    .before = time_by_name(layout, options.model),
                    .warnings = layout.warnings};
    account.files.resize(layout.files.size());
    layout.arenas.emplace_back();
    Proof proof(account, listener);
    Seconds prospect{};
    try {
        for (std::uint32_t volume = 0; volume < layout.volumes.size(); ++volume) {
            VolumeMender mender(layout, volume, account, proof, listener);
            mender.mend();
            prospect += mender.prospect();
            listener.end_progress();
            proof.end();
            stop_if_asked();
        }
    } catch (const Stopped&) {
        account.warnings.push_back(
            {.code = "incomplete"_code,
             .message =
                 "A signal stopped the mending. Nothing is lost, and the same command goes on from here."});
    }
    listener.end_progress();
    account.after = time_by_name(layout, options.model);
    if (options.dry_run && account.after) *account.after -= prospect;
    return account;
}

}  // namespace fsshare::mend
