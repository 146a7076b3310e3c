#include "proof.hpp"

#include <stdexcept>

#include "fsshare/os/signals.hpp"

namespace fsshare::mend {
namespace {

constexpr const char* stayed_in_memory =
    "the files stayed in memory, as they do while a program has them mapped";

}  // namespace

void Proof::begin(std::span<const std::uint32_t> files) {
    has_begun_ = true;
    if (!account_.options.timing) return;
    try {
        ReadTimer& timer = timer_.emplace(account_.layout, files, *account_.options.timing, listener_);
        account_.disk_cache = timer.disk_cache();
        if (account_.disk_cache.state == DiskCache::State::not_outrun) {
            give_up("the reads would have come from the disk's own cache");
            account_.warnings.back().message += " " + account_.disk_cache.obstacle.value_or("");
        } else {
            before_ = timer.time("timing the files as they lie");
            if (!before_.were_cold) give_up(stayed_in_memory);
        }
    } catch (const std::runtime_error& error) {
        give_up(error.what());
    }
    listener_.end_progress();
}

void Proof::end() {
    try {
        if (timer_ && account_.moved > Bytes{0} && !stop_was_asked()) {
            const bool is_a_sample = timer_->reads_a_sample();
            ReadTimes after = timer_->time("timing the mended files");
            if (!after.were_cold) {
                give_up(stayed_in_memory);
            } else if (after.paths != before_.paths) {
                give_up("some of the files were removed or renamed meanwhile");
            } else {
                account_.measured = {
                    .before = std::move(before_), .after = std::move(after), .is_a_sample = is_a_sample};
            }
        }
    } catch (const std::runtime_error& error) {
        give_up(error.what());
    }
    timer_.reset();
}

void Proof::give_up(const std::string& cause) {
    timer_.reset();
    account_.warnings.push_back(
        {.code = "not_measured"_code, .message = "The gain was not measured: " + cause + "."});
}

}  // namespace fsshare::mend
