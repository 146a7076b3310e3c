#include "fsshare/io/call_order.hpp"

#include <map>
#include <set>

#include "support/catch.hpp"

using namespace fsshare;

namespace {

using Calls = std::vector<Call>;

Calls calls_of(const Pattern& pattern, Seed seed = Seed(1), std::optional<std::uint32_t> only = {}) {
    Calls calls;
    CallOrder order(pattern, seed, only);
    for (Call call; order.next(call);) calls.push_back(call);
    return calls;
}

Calls calls_to(std::uint32_t file, Calls calls) {
    std::erase_if(calls, [file](const Call& call) { return call.file != file; });
    return calls;
}

/// Small numbers, so that sizes often divide, equal and exceed each other.
Pattern any_pattern(std::uint64_t draw) {
    const Seed seed = Seed(20) / draw;
    return {.files = 1 + static_cast<std::uint32_t>((seed / 0).below(4)),
            .file_size = {1 + (seed / 1).below(40)},
            .block = {1 + (seed / 2).below(16)},
            .call = {1 + (seed / 3).below(12)},
            .sharing = (seed / 4).below(2) == 0 ? Sharing::separate : Sharing::interleaved,
            .access = static_cast<Access>((seed / 5).below(3)),
            .flush_each_block = (seed / 6).below(4) == 0};
}

constexpr std::uint64_t draws = 1500;

}  // namespace

TEST_CASE("sequential calls are the blocks in turn, each cut into calls") {
    for (std::uint64_t draw = 0; draw < draws; ++draw) {
        Pattern pattern = any_pattern(draw);
        pattern.access = Access::sequential;
        Calls expected;
        for (std::uint32_t file = 0; file < pattern.files; ++file) {
            for (Bytes start; start < pattern.file_size; start += pattern.block) {
                const Bytes end = std::min(start + pattern.block, pattern.file_size);
                for (Bytes at = start; at < end; at += pattern.call) {
                    expected.push_back({file, at, std::min(pattern.call, end - at),
                                        pattern.flush_each_block && at + pattern.call >= end});
                }
            }
        }
        if (pattern.sharing == Sharing::interleaved) {
            std::ranges::stable_sort(
                expected, {}, [&](const Call& call) { return call.offset.count / pattern.block.count; });
        }
        CAPTURE(draw);
        REQUIRE(calls_of(pattern) == expected);
    }
}

TEST_CASE("each file gets the same calls whether it is shared or not") {
    for (std::uint64_t draw = 0; draw < draws; ++draw) {
        Pattern pattern = any_pattern(draw);
        pattern.sharing = Sharing::separate;
        const Calls separate = calls_of(pattern, Seed(draw));
        pattern.sharing = Sharing::interleaved;
        const Calls interleaved = calls_of(pattern, Seed(draw));
        CAPTURE(draw);
        REQUIRE(std::ranges::is_sorted(separate, {}, &Call::file));
        for (std::uint32_t file = 0; file < pattern.files; ++file) {
            REQUIRE(calls_to(file, separate) == calls_to(file, interleaved));
            pattern.sharing = Sharing::parallel;
            REQUIRE(calls_to(file, separate) == calls_of(simplest_form(pattern), Seed(draw), file));
        }
    }
}

TEST_CASE("the simplest form of a pattern issues the same calls") {
    for (std::uint64_t draw = 0; draw < draws; ++draw) {
        CAPTURE(draw);
        REQUIRE(calls_of(simplest_form(any_pattern(draw))) == calls_of(any_pattern(draw)));
    }
}

TEST_CASE("sequential patterns with the same calls have the same simplest form") {
    std::map<std::vector<std::uint64_t>, Pattern> seen;
    for (std::uint64_t draw = 0; draw < 4 * draws; ++draw) {
        Pattern pattern = any_pattern(draw);
        pattern.access = Access::sequential;
        std::vector<std::uint64_t> trace;
        for (const Call& call : calls_of(pattern)) {
            trace.insert(trace.end(), {call.file, call.offset.count, call.size.count, call.flush ? 1U : 0U});
        }
        CAPTURE(draw);
        REQUIRE(seen.try_emplace(trace, simplest_form(pattern)).first->second == simplest_form(pattern));
    }
}

TEST_CASE("distinct bytes are those that the calls touch") {
    for (std::uint64_t draw = 0; draw < draws; ++draw) {
        const Pattern pattern = any_pattern(draw);
        std::set<std::pair<std::uint32_t, std::uint64_t>> touched;
        for (const Call& call : calls_of(pattern)) {
            REQUIRE(call.offset + call.size <= pattern.file_size);
            for (std::uint64_t byte = 0; byte < call.size.count; ++byte) {
                touched.emplace(call.file, call.offset.count + byte);
            }
        }
        CAPTURE(draw);
        REQUIRE(distinct_bytes(pattern, Seed(1)) == Bytes{touched.size()});
    }
}

TEST_CASE("random access draws with replacement, anew for each file and seed") {
    const Pattern pattern{
        .files = 2, .file_size = 40_MiB, .block = 4_KiB, .call = 4_KiB, .access = Access::random};
    CHECK(calls_of(pattern).size() == 20'480);
    CHECK(distinct_bytes(pattern, Seed(1)).real() / (80_MiB).real() ==
          Approx(0.632).margin(0.01));  // 1 − 1/e
    CHECK(calls_of(pattern, Seed(1)) != calls_of(pattern, Seed(2)));
    CHECK(calls_of(pattern).at(0).offset != calls_of(pattern).at(10'240).offset);
}

TEST_CASE("shuffled access takes each block once, far from the one before") {
    for (const std::uint64_t blocks : {2U, 3U, 16U, 17U, 1000U, 4097U}) {
        const Calls calls = calls_of(
            {.files = 1, .file_size = {blocks}, .block = {1}, .call = {1}, .access = Access::shuffled});
        std::set<Bytes> offsets;
        double distance = 0;
        for (std::size_t index = 0; index < calls.size(); ++index) {
            offsets.insert(calls[index].offset);
            if (index > 0) distance += std::abs(calls[index].offset.real() - calls[index - 1].offset.real());
        }
        CHECK((calls.size() == blocks && offsets.size() == blocks && *offsets.rbegin() == Bytes{blocks - 1}));
        if (blocks >= 1000) {
            CHECK(distance / static_cast<double>(blocks * blocks) == Approx(1.0 / 3).margin(0.03));
        }
    }
}

TEST_CASE("offsets past 4 GiB are exact") {
    const Calls calls = calls_of({.files = 1, .file_size = 5_GiB + Bytes{1}, .block = 8_GiB, .call = 1_GiB});
    CHECK(calls.back() == Call{.file = 0, .offset = 5_GiB, .size = {1}});
}
