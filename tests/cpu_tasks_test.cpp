#include <cstring>
#include <numbers>
#include <set>

#include "fsshare/experiments/cpu_cache/caches.hpp"
#include "fsshare/experiments/cpu_cache/chains.hpp"
#include "fsshare/experiments/cpu_cache/fft.hpp"
#include "fsshare/experiments/cpu_cache/lzw.hpp"
#include "fsshare/experiments/cpu_cache/page_model.hpp"
#include "fsshare/stats/summary.hpp"
#include "support/catch.hpp"

using namespace fsshare;
using namespace fsshare::cpu_cache;

namespace {

using Numbers = std::vector<std::uint64_t>;

std::string decode(std::span<const std::uint16_t> codes, unsigned bits) {
    std::vector<std::string> words;
    std::string text;
    std::string last;
    for (const std::uint16_t code : codes) {
        if (256 + words.size() == 1U << bits) {
            words.clear();
            last.clear();
        }
        if (!last.empty()) words.push_back(last + last.front());
        const std::string word = code < 256 ? std::string(1, static_cast<char>(code)) : words.at(code - 256U);
        if (!last.empty()) words.back().back() = word.front();
        last = word;
        text += word;
    }
    return text;
}

}  // namespace

TEST_CASE("both FFTs agree with the direct transform, in place and not") {
    const bool with_fftw = GENERATE(false, true);
    const bool built_in = !with_fftw || has_fftw();
    SKIP_UNLESS(built_in, "built without FFTW")
    const std::size_t points = GENERATE(4U, 8U, 256U);
    const bool in_place = GENERATE(true, false);
    std::vector<Complex> input(points);
    std::vector<Complex> apart(points);
    std::vector<Complex> twiddles(points / 2);
    std::vector<Complex>& output = in_place ? input : apart;
    const auto transform =
        with_fftw ? fftw_transform(input, output) : plain_transform(input, output, twiddles);
    for (std::size_t index = 0; index < points; ++index) {
        input[index] = {static_cast<double>((Seed(1) / index).below(99)),
                        static_cast<double>((Seed(2) / index).below(99))};
    }
    const std::vector<Complex> signal = input;
    transform->run();
    for (std::size_t frequency = 0; frequency < points; ++frequency) {
        Complex sum;
        for (std::size_t index = 0; index < points; ++index) {
            sum += signal[index] *
                   std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(frequency * index) /
                                       static_cast<double>(points));
        }
        REQUIRE(std::abs(output[frequency] - sum) < 1e-7);
    }
}

TEST_CASE("LZW gives its text back, with any dictionary and in any parts") {
    const unsigned bits = GENERATE(9U, 12U, 16U);
    const int kind = GENERATE(0, 1, 2);
    std::string text(400'000, 'a');
    if (kind == 0) generate_text(text, Seed(bits));
    for (std::size_t index = 0; kind == 1 && index < text.size(); ++index) {
        text[index] = static_cast<char>((Seed(3) / index).bits());
    }
    std::vector<LzwEncoder::Entry> table(LzwEncoder::table_size(bits));
    std::vector<std::uint16_t> room(text.size());
    LzwEncoder encoder(bits, table, room);
    encoder.begin();
    for (std::size_t at = 0; at < text.size(); at += 777) encoder.add(std::string_view(text).substr(at, 777));
    const std::span<const std::uint16_t> codes = encoder.finish();
    CHECK((decode(codes, bits) == text));
    CHECK(std::ranges::max(codes) < 1U << bits);
    if (kind != 1) CHECK(codes.size() * bits < text.size() * 8);
}

TEST_CASE("a pointer chain is one cycle through every slot") {
    const Memory memory(64_KiB);
    const ChainShape shape{.slots = 100, .stride = {72}, .random = GENERATE(true, false)};
    const PointerChain chain(memory, shape, Seed(1));
    std::vector<const void*> places{memory.bytes().data()};
    while (places.size() < shape.slots) places.push_back(*static_cast<const void* const*>(places.back()));
    CHECK(std::set(places.begin(), places.end()).size() == shape.slots);
    CHECK(std::ranges::is_sorted(places) != shape.random);
    CHECK(chain.walk() == places.front());
}

TEST_CASE("on both architectures, the jumps pass every slot and end in a return") {
    const bool arm = GENERATE(false, true);
    std::vector<std::byte> code(6400);
    write_jumps(code, {.slots = 100, .stride = {64}, .random = true}, Seed(1),
                arm ? Architecture::arm64 : Architecture::x86_64);
    std::set<std::int64_t> visited;
    for (std::int64_t at = 0; visited.insert(at).second;) {
        const std::byte& first = code.at(static_cast<std::size_t>(at));
        std::int32_t word = 0;
        std::memcpy(&word, &first + (arm ? 0 : 1), sizeof word);
        if (arm ? static_cast<std::uint32_t>(word) == 0xD65F03C0 : first == std::byte{0xC3}) break;
        REQUIRE((arm ? word >> 26 == 5 : first == std::byte{0xE9}));
        at += arm ? std::int64_t{word << 6 >> 6} * 4 : std::int64_t{word} + 5;
    }
    CHECK(visited.size() == 100);
}

TEST_CASE("colours are those of the worked examples") {
    CHECK(Cache{.size = 512_KiB, .ways = 8}.colours(4_KiB) == 16);
    CHECK(Cache{.size = 4_MiB, .ways = 8}.colours(4_KiB) == 128);
    CHECK(Cache{.size = 32_KiB, .ways = 8}.colours(4_KiB) == 1);
}

TEST_CASE("conflicts and the miss rate follow their equations") {
    const Numbers held = pages_by_colour(Numbers{0, 4, 8, 12, 13, 14}, 4);
    CHECK(held == Numbers{4, 1, 1, 0});
    CHECK(conflicts_in(held, 2) == 2);
    CHECK(predicted_miss_rate(held, 2) == Approx(2.0 / (2 + 2) * 4 / 6));
    CHECK(contiguity_of(Numbers{0, 4, 8, 12, 13, 14}) == 0.4);
    CHECK(fewest_conflicts(64, {.colours = 8, .ways = 8}) == 0);
    CHECK(fewest_conflicts(70, {.colours = 8, .ways = 8}) == 6);
    // Three pages in two colours of one way: a quarter of the time 2 conflicts, and otherwise 1.
    CHECK(expected_conflicts(3, {.colours = 2, .ways = 1}) == Approx(1.25));
    CHECK(expected_conflicts(20, {.colours = 1, .ways = 8}) == Approx(12));
    for (const std::uint64_t pages : {8U, 64U, 128U, 1000U}) {
        double sum = 0;
        for (std::uint64_t count = 9; count <= pages; ++count) {
            sum += static_cast<double>(count - 8) * binomial_chance(count, pages, 1.0 / 16);
        }
        CHECK(expected_conflicts(pages, {.colours = 16, .ways = 8}) == Approx(16 * sum).margin(1e-9));
    }
}

TEST_CASE("stack distances are depths in a set, and a random trace misses as predicted") {
    CHECK(stack_distances(Numbers{0, 2, 1, 0, 0, 4, 2}, 3, 2, 2) == std::vector{0.25, 0.25, 0.5});
    const Numbers frames{0, 4, 8, 12, 13, 14};
    Numbers trace;
    for (std::uint64_t access = 0; access < 50'000; ++access) {
        trace.push_back(frames[(Seed(1) / access).below(frames.size())]);
    }
    CHECK(stack_distances(trace, 100, 4, 2).back() == Approx(1.0 / 3).margin(0.01));
}
