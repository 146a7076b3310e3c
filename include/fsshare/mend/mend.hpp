#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/layout/measures.hpp"
#include "fsshare/measure/read_timer.hpp"

namespace fsshare::mend {

struct Options {
    /// It decides what is worth moving.
    DiskModel model;
    bool dry_run = false;
    bool unshare = false;
    bool copy = false;
    /// The most bytes to move in a second.
    std::optional<Bytes> rate = {};
    /// The run keys for timing the files before and after; nothing to do without.
    std::optional<Scenario> timing = {};
};

enum class Outcome : std::uint8_t { not_worth_it, left, would_mend, mended, failed };

/// Why a file, or a part of it, stays where it is.
struct Setback {
    enum class Kind : std::uint8_t {
        lasting,
        /// The space that mending other files frees may end it.
        for_now,
        failure,
    };

    /// A sentence that suits one file or several.
    std::string reason;
    Kind kind = Kind::lasting;

    friend bool operator==(const Setback&, const Setback&) = default;
};

/// Small, as there may be millions.
struct FileOutcome {
    std::uint32_t fragments_before = 0;
    /// One more than its index in the account's setbacks; 0 for none.
    std::uint16_t setback = 0;
    Outcome outcome = Outcome::not_worth_it;
    bool was_replaced = false;
};

/// The same files, read cold.
struct Measured {
    ReadTimes before;
    ReadTimes after;
    bool is_a_sample = false;
};

/// What was done, or under `dry_run` would be.
struct Account {
    /// As the files lie now.
    const Layout& layout;
    const Options& options;
    /// By their index in the layout.
    std::vector<FileOutcome> files = {};
    std::vector<Setback> setbacks = {};
    Bytes moved = {};
    /// What `unshare` would have moved too.
    Bytes shared = {};
    /// Reading all files by name, by the model.
    std::optional<Seconds> before = {};
    std::optional<Seconds> after = {};
    std::optional<Measured> measured = {};
    DiskCache disk_cache = {};
    std::vector<Note> warnings = {};

    [[nodiscard]] std::uint64_t count(Outcome outcome) const;
    /// Null if it has none.
    [[nodiscard]] const Setback* setback_of(const FileOutcome& file) const {
        return file.setback > 0 ? &setbacks[file.setback - 1U] : nullptr;
    }
};

/// Moves the blocks of the scanned files where that gains, and brings `layout` up to date. After a signal it
/// returns what it has done so far.
[[nodiscard]] Account mend_files(Layout& layout, const Options& options, Listener& listener);

}  // namespace fsshare::mend
