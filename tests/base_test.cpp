#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "support/catch.hpp"

using namespace fsshare;

TEST_CASE("every spelling of a size is a power of 1024") {
    const auto* text =
        GENERATE("32768", "32k", "32K", "32Ki", "32 KB", "32kib", " 32 KiB ", "0.03125M", "32768B");
    CHECK(parse_size(text) == 32_KiB);
}

TEST_CASE("sizes are exact past 2^53") {
    CHECK(parse_size("1.5MiB") == Bytes{1'572'864});
    CHECK(parse_size("9007199254740993") == Bytes{9'007'199'254'740'993});
    CHECK(parse_size("5TiB") == 1_GiB * 5120);
}

TEST_CASE("what is not a size is refused with the cause") {
    const auto [text, cause] =
        GENERATE(table<std::string, std::string>({{"4x", "not a size"},
                                                  {"", "not a size"},
                                                  {"-1k", "not a size"},
                                                  {"1.2.3k", "not a size"},
                                                  {"1e6", "not a size"},
                                                  {"1,5MiB", "comma"},
                                                  {"1.000", "whole number"},
                                                  {"0.1k", "whole number"},
                                                  {"99999999999TiB", "too large"},
                                                  {std::string(50, '9'), "too many digits"}}));
    CHECK_THROWS_WITH(parse_size(text), has(cause));
}

TEST_CASE("an exact size reads back as itself") {
    for (std::uint64_t draw = 0; draw < 5000; ++draw) {
        const Seed seed = Seed(1) / draw;
        const Bytes size{(seed / 0).below(5000) << (seed / 1).below(36)};
        REQUIRE(parse_size(exact_size(size)) == size);
    }
}

TEST_CASE("figures are rounded for reading") {
    CHECK(exact_size(Bytes{1'000'001}) == "1000001 B");
    CHECK(rounded_size(Bytes{1'048'575}) == "1 MiB");
    CHECK(rounded_size(Bytes::max()) == "16 EiB");
    CHECK(format_rate(148.2 * 1024 * 1024) == "148 MiB/s");
    CHECK(format_count(999.6) == "1.0k");
    CHECK(format_count(13e6) == "13M");
    CHECK(format_duration(Seconds(119.7)) == "2 min 00 s");
    CHECK(format_duration(Seconds(0.0032)) == "3.2 ms");
    CHECK(format_ratio(2.084) == "2.08");
    CHECK(format_ratio(0.0031) == "0.0031");
}

TEST_CASE("a percentage needs its sign") {
    CHECK(parse_percent("2.5 %") == Approx(0.025));
    for (const char* text : {"5", "-1%", "nan%", "%"}) CHECK_THROWS_AS(parse_percent(text), InputError);
}

TEST_CASE("a time needs its unit") {
    CHECK(parse_duration("8 ms").count() == Approx(0.008));
    CHECK(parse_duration("1.5MIN") == Seconds(90));
    for (const char* text : {"8", "ms", "-1s", "infs", "3m"}) {
        CHECK_THROWS_AS(parse_duration(text), InputError);
    }
}

TEST_CASE("sums of bytes saturate") {
    CHECK(Bytes{1ULL << 63U} * 4 == Bytes::max());
    CHECK(Bytes::max() + Bytes{1} == Bytes::max());
}

TEST_CASE("a suggestion names the near choice, or else all") {
    const std::vector<std::string> choices{"block_size", "file_size", "files"};
    CHECK(suggestion("BlockSize", choices) == "did you mean \"block_size\"?");
    CHECK(suggestion("colour", choices) == "choose block_size, file_size or files");
}

TEST_CASE("nothing printable can steer a terminal") {
    CHECK(printable("a\x1b[31m\n") == "a\\x1b[31m\\x0a");
    CHECK(printable("\xc2\x9b") == "\\xc2\\x9b");
    CHECK(printable("größe 日本") == "größe 日本");
    CHECK(readable("a\xff\n") == "a\\xff\n");
    for (const char* broken : {"\xc0\x80", "\xed\xa0\x80", "\xe2\x82", "\xf4\x90\x80\x80"}) {
        CHECK_FALSE(is_utf8(broken));
    }
    CHECK(display_width("2×日本") == 6);
}

TEST_CASE("a text is shortened between characters") {
    CHECK(shortened("a写真", 7) == "a写真");
    for (const std::size_t most : {4U, 5U, 6U}) CHECK(shortened("a写真", most) == "a写…");
    CHECK(shortened("写真", 2) == "…");
    CHECK(shortened(std::string(20, '\x80'), 10) == std::string(7, '\x80') + "…");
}

TEST_CASE("base64 is the standard one and loses nothing") {
    CHECK(to_base64("fooba") == "Zm9vYmE=");
    std::string bytes;
    for (std::uint64_t length = 0; length < 100; ++length) {
        REQUIRE(from_base64(to_base64(bytes)) == bytes);
        bytes += static_cast<char>((Seed(2) / length).bits());
    }
}

TEST_CASE("a seed means the same in every build") {
    CHECK((Seed(0) / 0).bits() == 0xE220A8397B1DCDAF);  // the first output of SplitMix64
}
