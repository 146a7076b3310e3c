#pragma once

// What the modelled disk charges for a request.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace model {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double mebibyte = 1 << 20;

/// Holds what was last read or written, until as much other data has entered as it has room for.
class Cache {
public:
    static constexpr double bytes_per_second = 550e6;

    Cache(std::size_t capacity, double size) : size_(size), entered_at_(capacity / page + 1, -size) {}

    /// True if all of it was there.
    bool touch(std::size_t offset, std::size_t size) {
        bool hit = true;
        for (std::size_t index = offset / page; index * page < offset + size; ++index) {
            if (entered_ - entered_at_[index] >= size_) {
                hit = false;
                entered_ += page;
            }
            entered_at_[index] = entered_;
        }
        return hit;
    }

private:
    static constexpr std::size_t page = 4096;

    double size_;
    double entered_ = 0;
    std::vector<double> entered_at_;
};

/// A store of something that requests use up, and that comes back with time.
struct Reserve {
    double most = 0;
    double back_in_a_second = 0;
    double left = most;

    void refill(Seconds time) { left = std::min(most, left + back_in_a_second * time.count()); }
};

/// Slow half of the time, in spells of random length.
class Spells {
public:
    Spells(Seconds mean, double surcharge) : lengths_(1 / mean.count()), surcharge_(surcharge) {}

    double surcharge_at(Clock::time_point now) {
        for (; ends_ <= now; is_slow_ = !is_slow_)
            ends_ += std::chrono::duration_cast<Clock::duration>(Seconds(lengths_(random_)));
        return is_slow_ ? surcharge_ : 0;
    }

private:
    std::mt19937_64 random_{std::random_device()()};
    std::exponential_distribution<double> lengths_;
    double surcharge_;
    Clock::time_point ends_ = Clock::now();
    bool is_slow_ = false;
};

struct Charge {
    Clock::time_point ends;
    Seconds cost{};
    /// The part of the cost that a slow spell added.
    Seconds for_spell{};
    std::size_t head = 0;
    bool from_cache = false;
};

class Disk {
public:
    Disk(std::size_t capacity, Seconds seek, double bytes_per_second)
        : capacity_(capacity), seek_(seek), bytes_per_second_(bytes_per_second) {}

    /// Takes `NAME=NUMBER` or `NAME=NUMBER:NUMBER`, and throws for anything else.
    void add_trait(const std::string& trait) {
        const std::string name = trait.substr(0, trait.find('='));
        const auto number_after = [&trait](char mark) {
            const std::size_t place = trait.find(mark);
            const double number = place == std::string::npos ? 0 : std::strtod(&trait[place + 1], nullptr);
            if (number <= 0) throw std::invalid_argument(trait + " lacks a positive number after " + mark);
            return number;
        };
        const double first = number_after('=');
        if (name == "cache") {
            cache_.emplace(capacity_, first * mebibyte);
        } else if (name == "cliff") {
            fast_writing_ = {.most = first * mebibyte, .back_in_a_second = first * mebibyte / 10};
            slow_bytes_per_second_ = number_after(':') * 1e6;
        } else if (name == "credits") {
            credits_ = {.most = first, .back_in_a_second = number_after(':')};
        } else if (name == "spells") {
            spells_.emplace(Seconds(first / 1e3), number_after(':') / 100);
        } else if (name == "heads" && first >= 1) {
            heads_.resize(static_cast<std::size_t>(first));
        } else {
            throw std::invalid_argument("there is no trait " + trait);
        }
    }

    [[nodiscard]] std::size_t heads() const { return heads_.size(); }

    Charge charge(std::size_t offset, std::size_t size, bool writes) {
        // A request that follows at once would have been queued in a real disk. FUSE's delay is not the
        // model's.
        constexpr auto turnaround = std::chrono::milliseconds(1);
        const Clock::time_point now = Clock::now();
        Charge charge{.ends = {}, .head = head_for(offset)};
        Head& head = heads_[charge.head];
        const Clock::time_point begins = now - head.busy_until < turnaround ? head.busy_until : now;
        const Seconds idle = begins - head.busy_until;
        head.asked = now;

        const auto bytes = static_cast<double>(size);
        charge.from_cache = cache_ && cache_->touch(offset, size) && !writes;
        if (fast_writing_) fast_writing_->refill(idle);
        if (charge.from_cache) {
            charge.cost = Seconds(bytes / Cache::bytes_per_second);
        } else {
            // The head reaches a place by a seek, or by letting a short gap pass under it.
            const Seconds way =
                offset < head.at ? seek_ : Seconds(static_cast<double>(offset - head.at) / bytes_per_second_);
            charge.cost =
                std::min(way, seek_) + Seconds(bytes / (writes ? writing_speed(bytes) : bytes_per_second_));
            head.at = offset + size;
        }
        if (spells_) charge.for_spell = charge.cost * spells_->surcharge_at(now);
        charge.cost += charge.for_spell;
        charge.cost += wait_for_a_credit(idle + charge.cost);
        charge.ends = head.busy_until = begins + std::chrono::duration_cast<Clock::duration>(charge.cost);
        return charge;
    }

private:
    struct Head {
        std::size_t at = 0;
        Clock::time_point asked = Clock::now();
        Clock::time_point busy_until = Clock::now();
    };

    /// A stream keeps its head. Any other request gets the one that was last asked longest ago.
    [[nodiscard]] std::size_t head_for(std::size_t offset) const {
        const auto chosen = std::ranges::min_element(heads_, {}, [offset](const Head& head) {
            const std::size_t distance = std::max(head.at, offset) - std::min(head.at, offset);
            return std::pair(static_cast<double>(distance) > mebibyte, head.asked);
        });
        return static_cast<std::size_t>(chosen - heads_.begin());
    }

    double writing_speed(double bytes) {
        if (fast_writing_ && fast_writing_->left < bytes) return slow_bytes_per_second_;
        if (fast_writing_) fast_writing_->left -= bytes;
        return bytes_per_second_;
    }

    Seconds wait_for_a_credit(Seconds passed) {
        if (!credits_) return {};
        credits_->refill(passed);
        const double lacking = std::max(0.0, 1 - credits_->left);
        credits_->left += lacking - 1;
        return Seconds(lacking / credits_->back_in_a_second);
    }

    std::size_t capacity_;
    Seconds seek_;
    double bytes_per_second_;
    std::vector<Head> heads_{1};
    std::optional<Cache> cache_;
    std::optional<Reserve> fast_writing_;
    double slow_bytes_per_second_ = 0;
    std::optional<Reserve> credits_;
    std::optional<Spells> spells_;
};

}  // namespace model
