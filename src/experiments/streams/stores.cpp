#include "stores.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/storage/scratch_files.hpp"

namespace fsshare::streams {
namespace {

/// Test files in sets, which trials take in turn. Behind a disk's cache there are several, so that one push
/// past it serves them all.
class TestFiles : public Store {
public:
    std::span<const Portion> take(Bytes /*wanted*/) override {
        current_ = (current_ + 1) % sets_.size();
        Set& set = sets_[current_];
        evict_portions(std::span(set.portions).first(set.cached));
        cold_start_.push_out(number_of(current_));
        // Each trial begins where the last one ended, so that none gets only the best-placed files.
        std::ranges::rotate(set.portions, set.portions.begin() + static_cast<std::ptrdiff_t>(set.cached));
        return set.portions;
    }

    void note_reading(Bytes bytes, std::size_t portions) override {
        sets_[current_].cached = portions;
        cold_start_.touch(number_of(current_), std::min(bytes, size_of(sets_[current_].portions)));
    }

    [[nodiscard]] Bytes written() const override {
        Bytes sum;
        for (const Set& set : sets_) sum += size_of(set.portions);
        return sum;
    }

protected:
    explicit TestFiles(const StoreTerms& terms)
        : data(terms.seed), cold_start_(*terms.experiment.cold_start) {}

    [[nodiscard]] std::size_t sets_to_make() const { return cold_start_.distance() > Bytes{0} ? 4 : 1; }

    /// They must be on the disk already.
    void add_set(std::vector<Portion> portions) {
        cold_start_.touch(number_of(sets_.size()), size_of(portions));
        const std::size_t count = portions.size();
        sets_.push_back({.portions = std::move(portions), .cached = count});
    }

    TestData data;

private:
    struct Set {
        std::vector<Portion> portions;
        /// So many of the first may be in the page cache.
        std::size_t cached;
    };

    /// Apart from those of the scheduler's sets.
    static ColdStart::Data number_of(std::size_t set) { return ~ColdStart::Data{0} - set; }

    ColdStart& cold_start_;
    std::vector<Set> sets_;
    std::size_t current_ = 0;
};

class LargeFiles final : public TestFiles {
public:
    explicit LargeFiles(const StoreTerms& terms) : TestFiles(terms) {
        constexpr std::uint32_t files_in_a_set = 16;
        const File& directory = terms.place.directory();
        const Bytes each = std::min(terms.for_a_trial, terms.room / sets_to_make()) / files_in_a_set;
        const Bytes size = std::max(1_MiB, each - each % 1_MiB);
        const Naming naming = choose_naming(directory);
        while (scratch_.size() < sets_to_make()) {
            std::vector<Portion> portions;
            for (const File& file :
                 scratch_.emplace_back(directory, naming, files_in_a_set, Creation{}).files()) {
                terms.experiment.on_long_step("writing files to read");
                // Flushed one by one, each lies in one piece.
                Transfer(
                    {.files = {&file, 1},
                     .direction = Direction::write,
                     .pattern = {.file_size = size, .block = size, .call = 1_MiB, .flush_each_block = true},
                     .data = &data,
                     .slice = {.first_file = static_cast<std::uint32_t>(scratch_.size() * files_in_a_set +
                                                                        portions.size())}})
                    .run();
                file.advise(POSIX_FADV_DONTNEED);
                portions.push_back({.path = file.descriptor_path(), .start = {}, .size = size});
            }
            add_set(std::move(portions));
        }
    }

private:
    std::deque<ScratchFiles> scratch_;
};

class SmallFiles final : public TestFiles {
public:
    explicit SmallFiles(const StoreTerms& terms) : TestFiles(terms), folder_(terms.place.directory()) {
        constexpr Bytes size = 16_KiB;
        constexpr std::uint64_t fewest = 256;
        constexpr std::uint64_t most = 32'768;
        constexpr Seconds longest_making{6};
        const Room room = room_in(terms.place.directory());
        const std::uint64_t all =
            std::min({most,
                      std::clamp(terms.for_a_trial, 32_MiB, std::max(32_MiB, terms.room)).count /
                          std::max(size, room.block).count,
                      room.files.value_or(most * 2) / 2});
        std::vector<Portion> portions;
        std::vector<char> contents(size.count);
        terms.experiment.on_long_step("writing small files to read");
        for (const Stopwatch watch;
             portions.size() < all && (portions.size() < fewest || watch.elapsed() < longest_making);) {
            stop_if_asked();
            const std::string name = test_file_name(portions.size());
            data.fill(std::as_writable_bytes(std::span(contents)),
                      static_cast<std::uint32_t>(portions.size()), {});
            folder_.directory()
                .open_entry(name, O_WRONLY | O_CREAT | O_EXCL, 0600)
                .write({contents.data(), contents.size()});
            portions.push_back(
                {.path = folder_.directory().descriptor_path() + "/" + name, .start = {}, .size = size});
        }
        terms.place.sync();
        // A tree that has grown over years does not lie in the order of its names.
        shuffle(portions, terms.seed);
        const auto each = static_cast<std::ptrdiff_t>(portions.size() / sets_to_make());
        for (std::ptrdiff_t set = 0; std::cmp_less(set, sets_to_make()); ++set)
            add_set({portions.begin() + set * each, portions.begin() + (set + 1) * each});
    }

private:
    OwnedFolder folder_;
};

}  // namespace

std::unique_ptr<Store> make_large_files(const StoreTerms& terms) {
    return std::make_unique<LargeFiles>(terms);
}

std::unique_ptr<Store> make_small_files(const StoreTerms& terms) {
    return std::make_unique<SmallFiles>(terms);
}

}  // namespace fsshare::streams
